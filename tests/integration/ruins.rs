//! A collapse repeats, survives a save, and loses nothing.

use std::sync::LazyLock;

use riprap::{Bridge, House, Stress};

use crate::{fixture::*, works::*};

const STEPS: u64 = 110;

/// A house that is shot at, beside a bridge that is overloaded. Solves take several steps each.
fn battered() -> World {
    let shot = ball(1, 0.5, [2.0, 1.5, 9.0]).made_of("steel").moving([0.0, 1.0, -30.0]);
    let weight = slab(2, [1.0; 3]).at([14.0, 5.0, 1.0]).made_of("steel").moving([0.0, -6.0, 0.0]);
    let house = StructureDef::from_blueprint(WORK, Blueprint::House(House { width: 5, depth: 4, storeys: 1 }));
    let mut world = standing_with(Settings { statics_budget: 1, ..Settings::default() }, house, [shot, weight]);
    let bridge = Blueprint::Bridge(Bridge { spans: 1, span: 8, width: 2, height: 3 });
    world.spawn_structure(StructureDef::from_blueprint(2 * WORK, bridge).at([10.0, 0.0, 0.0])).unwrap();
    world
}

fn ending(mut world: World, mut drive: impl FnMut(&mut World)) -> (u64, Vec<Event>) {
    while world.step_count() < STEPS {
        drive(&mut world);
    }
    (world.hash_blocking().unwrap(), world.events())
}

fn one_step(world: &mut World) {
    world.step_blocking().unwrap();
}

static PLAIN: LazyLock<(u64, Vec<Event>)> = LazyLock::new(|| ending(battered(), one_step));

#[test]
fn collapse_is_the_same_however_it_is_driven_or_asked_about() {
    let has = |wanted: fn(&EventKind) -> bool| !kinds(&PLAIN.1, wanted).is_empty();
    assert!(
        has(|kind| matches!(kind, EventKind::Yielded { .. })) && has(|kind| matches!(kind, EventKind::Broke { .. }))
    );
    assert!(has(|kind| matches!(kind, EventKind::Detached { parent, .. } if *parent == 2 * WORK)));

    let mut stressed = battered();
    stressed.set_stress(Stress {
        tight_buffers: true,
        shuffle: true,
        most_workgroups: Some(1),
        readback_delay: 2,
        wide_colours: Some(3),
    });
    assert!(ending(stressed, one_step) == *PLAIN);
    let paced = |world: &mut World| {
        world.bonds();
        world.assess_blocking(WORK, &block(9, [2.0, 3.45, 2.0])).unwrap();
        let before = world.step_count();
        world.finish_blocking().unwrap();
        assert!(world.advance(1.0001 / 60.0).unwrap() == 1 && world.step_count() == before + 1);
    };
    assert!(ending(battered(), paced) == *PLAIN);
}

#[test]
fn save_in_the_middle_of_a_collapse_continues_bit_for_bit() {
    let mut world = battered();
    let saves = [0, 1, 9, 3, 2, 1, 1, 8, 30].map(|steps| world.run(steps).save());
    assert!(ending(world, one_step) == *PLAIN);
    for save in saves {
        assert!(ending(World::restore(&GPU, &save.take().unwrap().to_bytes().unwrap()).unwrap(), one_step) == *PLAIN);
    }
}

#[test]
fn portable_save_finds_its_loads_again() {
    let mut world =
        standing(cantilever(4, tension(2e6)), [slab(99, [0.2; 3]).at([2.0, 5.45, 0.0]).made_of(dense(7850.0))]);
    world.run(50).stress_element(2, Vec3::Z * 100.0).unwrap();
    let mut restored = World::restore(&GPU, &world.save_blocking().unwrap().to_portable_bytes().unwrap()).unwrap();
    assert_close(restored.run(50).bond(900, 1).force, world.bond(900, 1).force, 50.0);
    restored.add_elements(WORK, &[block(5, [2.5, 5.0, 0.0])], &[]).unwrap();
    assert!(restored.element(5).unwrap().stands);
}

#[test]
fn random_works_lose_no_mass_and_leave_nothing_hovering() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let all = Vec::from_iter(
            wall(8, 7, dense(1.0)).into_iter().map(|own| own.made_of(["brick", "wood", "glass"][random.usize(..3)])),
        );
        let loose = |own: &ElementDef| ElementDef { anchored: own.anchored && seed != 3, ..own.clone() };
        let mut world = standing(all.iter().map(loose), []);
        let total = |world: &mut World| {
            world.bodies_blocking().unwrap().iter().filter(|own| own.id != 0).map(|own| own.mass).sum::<f32>()
        };
        let mut mass = total(&mut world);
        for round in 0..60 {
            let def = loose(&all[random.usize(..all.len())]);
            match (random.u8(..6), world.element(def.id)) {
                (0 | 1, Some(_)) => {
                    mass -= world.part(def.id).mass;
                    world.remove_elements(&[def.id]).unwrap();
                }
                (2, Some(_)) => _ = world.destroy(def.id),
                (3, _) => {
                    let shot = ball(100 + round, 0.2, def.position - Vec3::X).made_of("steel").moving([
                        30.0 * random.f32(),
                        0.0,
                        0.0,
                    ]);
                    let shot = world.spawn(shot).unwrap();
                    mass += world.mass(shot).unwrap();
                }
                (4, _) => world = World::restore(&GPU, &world.save_blocking().unwrap().to_bytes().unwrap()).unwrap(),
                (_, None) if world.add_elements(WORK, std::slice::from_ref(&def), &[]).is_ok() => {
                    mass += world.part(def.id).mass
                }
                _ => {}
            }
            assert_share(total(world.run(random.u32(..4))), mass, 1e-4);
            assert_bodies_match_bonds(&mut world, all.len() as u64);
        }
    }
}

/// Elements stand if and only if bonds lead to an anchor, and loose ones share a body if and only if bonds join them.
fn assert_bodies_match_bonds(world: &mut World, last_id: u64) {
    let bonds = world.bonds();
    let mut groups =
        Vec::from_iter((0..=last_id).map(|id| if world.element(id).is_some_and(|own| own.anchored) { 0 } else { id }));
    for [a, b] in (0..=last_id).flat_map(|_| &bonds).map(|bond| bond.ids.map(|id| id as usize)) {
        (groups[a], groups[b]) = (groups[a].min(groups[b]), groups[a].min(groups[b]));
    }
    let elements = Vec::from_iter((1..=last_id).filter_map(|id| Some((groups[id as usize], world.element(id)?))));
    for (group, element) in &elements {
        assert_eq!((element.stands, world.motion(element.body).unwrap() == Motion::Fixed), (*group == 0, *group == 0));
        assert!(elements.iter().all(|(other, own)| (other == group) == (own.body == element.body)));
    }
}
