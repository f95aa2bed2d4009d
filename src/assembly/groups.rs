//! Finds what hangs together.

use std::collections::BTreeSet;

/// The connected groups of `members`, each in order, in order of their first. `neighbours` may name others too.
pub fn connected<T: Copy + Ord, N: IntoIterator<Item = T>>(
    members: impl IntoIterator<Item = T>,
    neighbours: impl Fn(T) -> N,
) -> Vec<BTreeSet<T>> {
    let (mut left, mut groups) = (BTreeSet::from_iter(members), Vec::new());
    while let Some(first) = left.pop_first() {
        let group = reached(first, |own| neighbours(own).into_iter().filter(|other| left.contains(other)));
        group.iter().for_each(|own| _ = left.remove(own));
        groups.push(group);
    }
    groups
}

/// `first`, and all that a way leads to from it.
pub fn reached<T: Copy + Ord, N: IntoIterator<Item = T>>(first: T, neighbours: impl Fn(T) -> N) -> BTreeSet<T> {
    let (mut all, mut frontier) = (BTreeSet::from([first]), vec![first]);
    while let Some(next) = frontier.pop() {
        frontier.extend(neighbours(next).into_iter().filter(|&other| all.insert(other)));
    }
    all
}
