//! Wind, quakes and dust.

use riprap::{DustDef, Motes, Quake, Wind, wgpu};

use crate::{fixture::*, things::*, works::*};

fn sheet(id: u64, x: f32, z: f32) -> ItemDef {
    ItemDef { mass: Some(0.005), ..ItemDef::new(id, Shape::cuboid(0.1, 0.001, 0.15)).at([x, 0.001, z]) }
}

#[test]
fn breeze_carries_paper_off_but_not_from_shelter_and_it_settles_again() {
    let wall = slab(50, [0.1, 2.0, 2.0]).at([-2.0, 2.0, 20.0]).fixed();
    let mut world = furnished(
        on_ground([wall, cube(51, [0.0, 0.5, -9.0])]),
        &[sheet(1, 0.0, 0.0), sheet(2, 0.0, 20.0), thing(3, [0.0, 0.0, 5.0])],
    );
    world.set_wind(Wind::of([7.0, 0.0, 0.0])).unwrap();
    let highest = (0..15).map(|_| world.run(8).thing(1).position.y).fold(0.0, f32::max);
    assert!(highest > 0.15 && world.state(51).asleep, "{highest}");
    world.set_wind(Wind::default()).unwrap();
    let items = world.come_to_rest(600).items_blocking().unwrap();
    assert!(items[0].position.x > 3.0 && items[0].info.on == Some(0), "{items:?}");
    assert_eq!([items[1].position.x, items[2].position.x], [0.0; 2]);
}

#[test]
fn storm_moves_cubes_and_light_bodies() {
    let chest = ItemDef { mass: Some(20.0), ..ItemDef::new(1, Shape::cuboid(0.4, 0.3, 0.4)).at([0.0, 0.3, 0.0]) };
    let mut world =
        furnished(on_ground([cube(2, [0.0, 0.5, 5.0]).made_of("foam"), cube(3, [0.0, 0.5, 9.0])]), &[chest]);
    world.run(40).set_wind(Wind::of([40.0, 0.0, 0.0])).unwrap();
    assert!(world.run(60).thing(1).position.x > 1.0 && world.item(1).unwrap().cube.is_some());
    assert!(world.state(2).position.x > 1.0 && world.state(3).asleep);
}

#[test]
fn quake_jostles_bodies_and_items_and_breaks_a_weak_column_by_its_strength() {
    for (acceleration, is_strong) in [(0.5, false), (9.0, true)] {
        let column = (0..8).map(|id| ElementDef {
            anchored: id == 0,
            ..block(100 + id, [9.0, 0.25 + 0.5 * id as f32, 0.0]).made_of(tension(4e5))
        });
        let mut world = furnished(standing(column, [cube(2, [0.0, 0.5, 5.0])]), &[thing(1, Vec3::ZERO)]);
        world.run(40).shake(Quake { acceleration, frequency: 1.0, duration: 2.0 }).unwrap();
        let strays = Vec::from_iter(
            (0..10).map(|_| [world.run(10).thing(1).position.x, world.state(2).position.x].map(f32::abs)),
        );
        assert_eq!([0, 1].map(|which| strays.iter().any(|stray| stray[which] > 0.05)), [is_strong; 2], "{strays:?}");
        assert_eq!(!world.broken().is_empty(), is_strong);
        world.come_to_rest(600);
    }
}

/// Where the motes are, as a host would read them.
fn motes(world: &mut World) -> Vec<Vec3> {
    world.finish_blocking().unwrap();
    let (specks, device) = (world.speck_buffer(1.0).unwrap(), GPU.device());
    let (usage, size) = (wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST, specks.buffer.size());
    let copy = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let (mut encoder, (sender, mapped)) =
        (device.create_command_encoder(&Default::default()), std::sync::mpsc::channel());
    encoder.copy_buffer_to_buffer(&specks.buffer, 0, &copy, 0, size);
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let all: Vec<[f32; 12]> = bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap());
    let dust = all[specks.dust.start as usize..specks.dust.end as usize].iter();
    dust.filter(|speck| speck[3].to_bits() != 0).map(|speck| Vec3::from_slice(speck)).collect()
}

#[test]
fn dust_settles_is_lifted_by_wind_fades_and_is_thinned_past_its_budget() {
    let mut world = world_with(Settings { dust_budget: 100, ..Settings::default() }, [ground()]);
    world
        .raise_dust(DustDef {
            position: Vec3::Y * 0.3,
            radius: 0.3,
            count: 130,
            of: Motes::Leaves,
            lifetime: 5.0,
            ..DustDef::default()
        })
        .unwrap();
    let lying = motes(world.run(110));
    assert!(lying.len() == 100 && lying.iter().all(|mote| (0.0..0.01).contains(&mote.y)), "{lying:?}");
    assert!(world.events().iter().any(|event| event.kind == EventKind::DustThinned { count: 30 }));
    world.set_wind(Wind::of([8.0, 0.0, 0.0])).unwrap();
    let blown = motes(world.run(100));
    assert!(
        blown.iter().filter(|mote| mote.x > 2.0).count() > 70 && blown.iter().all(|mote| mote.y >= 0.0),
        "{blown:?}"
    );
    assert!(motes(world.run(100)).is_empty());

    world.spawn(cube(1, [0.0, 0.5, 40.0]).made_of("brick")).unwrap();
    world.destroy(1).unwrap();
    let raised = motes(world.run(2));
    assert!(raised.len() > 10 && raised.iter().all(|mote| mote.distance(vec3(0.0, 0.5, 40.0)) < 1.5), "{raised:?}");
}
