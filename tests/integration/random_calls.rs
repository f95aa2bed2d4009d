//! A seeded, random sequence of calls, made once plainly and once as awkwardly as can be.

use std::collections::BTreeSet;

use fastrand::Rng;
use riprap::{CharacterDef, JointDef, JointKind, Query, Stress, TerrainEdit};

use crate::{fixture::*, oracle::MAKERS};

const ROUNDS: u64 = 700;

struct Caller {
    world: World,
    random: Rng,
    /// Stale ones stay in the list.
    handles: Vec<(u64, BodyHandle)>,
    events: Vec<Event>,
}

impl Caller {
    fn spawn(&mut self, id: u64) -> riprap::Result<BodyHandle> {
        let random = &mut self.random;
        let place = random_vector(random) * 4.0 + Vec3::Y * 5.0;
        if random.u8(..12) == 0 {
            return self.world.spawn_character(CharacterDef::new(id, place));
        }
        let body = BodyDef::new(id, MAKERS[random.usize(..5)](random).0).at(place).made_of("wood");
        let speed = if random.u8(..6) == 0 { 150.0 } else { 3.0 };
        self.world.spawn(BodyDef {
            sensor: random.u8(..12) == 0,
            report_touch: random.bool(),
            ..body.moving(random_vector(random) * speed)
        })
    }

    fn call(&mut self, id: u64) -> riprap::Result<()> {
        let recent = self.handles.len().saturating_sub(30)..self.handles.len();
        let [(first_id, body), (second_id, _)] = [(); 2].map(|()| self.handles[self.random.usize(recent.clone())]);
        let (vector, choice) = (random_vector(&mut self.random), self.random.u8(..20));
        if choice < 4 {
            let handle = self.spawn(id)?;
            self.handles.push((id, handle));
            return if choice == 0 { self.world.remove(handle) } else { Ok(()) };
        }
        let world = &mut self.world;
        match choice {
            4 => world.remove(body),
            5 => world.apply_impulse_at(body, vector * (40.0 * world.mass(body)?).min(3000.0), Vec3::Y),
            6 => world.set_pose(body, vector * 4.0 + Vec3::Y * 5.0, Quat::IDENTITY),
            7 => world.set_motion(
                body,
                [Motion::Dynamic, Motion::Dynamic, Motion::Fixed, Motion::Kinematic][id as usize % 4],
            ),
            8 => world.add_collider(body, ColliderDef::new(Shape::sphere(0.3), vector)).map(drop),
            9 => world.remove_collider(*world.colliders(body)?.last().unwrap()),
            10 | 11 => {
                let kind = [JointKind::Weld, JointKind::Ball, JointKind::Hinge, JointKind::Slider, JointKind::Rope]
                    [id as usize % 5];
                let joint = JointDef::new(id, kind, first_id, Some(second_id), vector * 3.0);
                world
                    .add_joint(JointDef {
                        to_anchor: Some(joint.anchor + Vec3::Y * 0.1),
                        breaking_force: Some(4e4),
                        ..joint
                    })
                    .map(drop)
            }
            12 => world.walk(body, vector * 3.0).and_then(|()| world.jump(body, 4.0)),
            13 => {
                let edit = TerrainEdit {
                    first: [8 + id as u32 % 5, 9],
                    heights: vec![vec![vector.x * 0.5; 2]; 2],
                    ..TerrainEdit::default()
                };
                world.edit_terrain(world.colliders(world.handle(0))?[0], &edit)
            }
            14 if id.is_multiple_of(4) => world.shift_origin([1 - (id % 8) as i32 / 2, 0, 0].into()),
            14 if id.is_multiple_of(3) => {
                world.set_settings(Settings { lag: Some(1 + id as u32 % 7), ..*world.settings() })
            }
            _ => world.step_blocking(),
        }
    }

    /// None of this may change a result.
    fn interfere(&mut self, random: &mut Rng) {
        match random.u8(..30) {
            0 => {
                let snapshot = self.world.save_blocking().unwrap();
                self.world = World::restore(&GPU, &snapshot.to_bytes().unwrap()).unwrap();
            }
            1..6 => drop(
                self.world
                    .query(&[
                        Query::overlap(box_hull(Vec3::splat(3.0)), Vec3::ZERO),
                        Query::ray(Vec3::Y * 9.0, Vec3::NEG_Y),
                    ])
                    .unwrap(),
            ),
            6..8 => drop(self.world.read_changes().unwrap()),
            8..12 => self.events.extend(self.world.poll().unwrap()),
            12 => drop(self.world.bodies_blocking().unwrap()),
            _ => {}
        }
        let (shuffle, wide_colours, most_workgroups) = (random.bool(), Some(random.u32(..3)), Some(random.u32(1..4)));
        self.world.set_stress(Stress {
            tight_buffers: true,
            readback_delay: random.u32(..4),
            shuffle,
            wide_colours,
            most_workgroups,
        });
    }
}

/// Returns which calls failed, the hash and the events.
fn play(seed: u64, interferes: bool) -> (Vec<u64>, u64, Vec<Event>) {
    let [_, field] = both_floors(20, |x, z| 0.03 * (x * x + z * z));
    let world =
        world_with(Settings { world_half_extent: 25.0, ..Settings::default() }, [field, cube(1, Vec3::Y * 2.0)]);
    let mut caller =
        Caller { handles: vec![(1, world.handle(1))], world, random: Rng::with_seed(seed), events: Vec::new() };
    caller.world.start_recording_blocking().unwrap();
    let mut interference = Rng::with_seed(!seed);
    let failed = Vec::from_iter((2..ROUNDS).filter(|&id| {
        if interferes {
            caller.interfere(&mut interference);
        }
        caller.call(id).is_err()
    }));
    let Caller { mut world, handles, mut events, .. } = caller;
    let hash = world.run(1).hash_blocking().unwrap();
    if let Some(recording) = world.stop_recording().filter(|_| seed < 2 && !interferes) {
        assert_eq!(replayed(&recording).hash_blocking().unwrap(), hash);
    }

    let pieces = world.bodies_blocking().unwrap().into_iter().filter(|state| state.id != 0);
    let pieces = pieces.map(|state| (state.id, state.handle));
    handles.iter().copied().chain(pieces).for_each(|(_, body)| _ = world.remove(body));
    events.extend(world.run(20).events());
    let made = assert_accounted_for(&handles, &events);
    assert_eq!(
        (world.body_count(), world.stats().pairs, world.stats().contacts, world.stats().awake_bodies),
        (1, 0, 0, 0)
    );
    let refill = (2..=2 + made).map(|id| world.spawn(cube(id.into(), Vec3::ZERO)).unwrap().slot());
    assert_eq!(refill.max(), Some(2 + made), "a slot has leaked");
    (failed, hash, events)
}

/// Every body goes exactly once, and every touch that begins also ends. Returns how many bodies there were.
fn assert_accounted_for(handles: &[(u64, BodyHandle)], events: &[Event]) -> u32 {
    let (mut gone, mut open) = (Vec::new(), BTreeSet::new());
    let mut made = Vec::from_iter(handles.iter().map(|&(id, _)| id));
    for event in events {
        match event.kind {
            EventKind::Removed { id } | EventKind::LeftWorld { id } => gone.push(id),
            EventKind::Broke { ref pieces, .. } => made.extend(pieces),
            EventKind::TouchBegin { ids } => assert!(open.insert((ids, false)), "{event:?}"),
            EventKind::TouchEnd { ids } => assert!(open.remove(&(ids, false)), "{event:?}"),
            EventKind::SensorEnter { sensor, id } => assert!(open.insert(([sensor, id], true)), "{event:?}"),
            EventKind::SensorExit { sensor, id } => assert!(open.remove(&([sensor, id], true)), "{event:?}"),
            EventKind::Impact { impulse, .. } => assert!(impulse < 1e8, "{event:?}"),
            _ => {}
        }
    }
    gone.sort_unstable();
    assert_eq!(gone, made);
    assert_eq!(open, BTreeSet::new());
    made.len() as u32
}

#[test]
fn random_calls_lose_nothing_and_repeat_under_any_interference() {
    for seed in 0..4 {
        let (plain, awkward) = (play(seed, false), play(seed, true));
        assert_eq!(plain.2.iter().zip(&awkward.2).find(|(plain, awkward)| plain != awkward), None, "seed {seed}");
        assert!(plain == awkward, "seed {seed}");
        assert!(plain.0.len() > 20 && plain.2.len() > 200);
    }
}
