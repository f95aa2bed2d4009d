//! Finds what hangs together.

use std::collections::BTreeSet;

/// The connected groups of `members`, each in order, in order of their first. `neighbours` may name others too.
pub fn connected<T: Copy + Ord, N: IntoIterator<Item = T>>(
    members: impl IntoIterator<Item = T>,
    neighbours: impl Fn(T) -> N,
) -> Vec<BTreeSet<T>> {
    let (mut left, mut groups) = (BTreeSet::from_iter(members), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut group, mut frontier) = (BTreeSet::new(), vec![first]);
        while let Some(next) = frontier.pop() {
            group.insert(next);
            frontier.extend(neighbours(next).into_iter().filter(|other| left.remove(other)));
        }
        groups.push(group);
    }
    groups
}
