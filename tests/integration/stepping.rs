//! The fixed step, the budgets, and what a step costs.

use riprap::{Capacity, Stress, Timing, wgpu};

use crate::fixture::*;

#[test]
fn advance_runs_whole_steps_and_leaves_the_rest_to_interpolate() {
    let mut world = on_ground(stack(1));
    world.run(1).finish_blocking().unwrap();
    assert_eq!(world.advance(0.01).unwrap(), 0);
    assert_near(world.interpolation(), 0.6, 1e-4);
    assert_eq!(world.advance(0.03).unwrap(), 2);
    assert_near(world.interpolation(), 0.4, 1e-4);
}

#[test]
fn advance_drops_the_time_beyond_its_catch_up_cap() {
    let mut world = world_with(Settings { max_catch_up: 2, ..Settings::default() }, stack(1));
    assert_eq!(world.advance(10.0).unwrap(), 2);
    world.finish_blocking().unwrap();
    assert_eq!(world.advance(0.0).unwrap(), 0);
}

#[test]
fn advance_runs_no_further_than_the_lag_while_reports_are_out() {
    let mut world = on_ground(stack(1));
    world.set_stress(Stress { readback_delay: u32::MAX, ..Stress::default() });
    assert_eq!((0..10).map(|_| world.advance(1.0).unwrap()).sum::<u32>(), 3);
}

#[test]
fn pile_keeps_to_200_dispatches_and_2_kb_a_body() {
    let mut world = rubble(4000).build(&GPU).unwrap();
    world.spawn(ball(1, 0.1, [0.0, 30.0, 0.0]).made_of("rubber")).unwrap();
    world.set_stress(Stress { wide_colours: Some(12), ..Stress::default() });
    for _ in 0..150 {
        assert!(world.run(1).stats().dispatches <= 200);
    }
    world.finish_blocking().unwrap();
    assert!(world.stats().contacts > 8000);
    assert!(world.stats().memory <= 2048 * 4000, "{} bytes", world.stats().memory);
}

#[test]
fn contacts_past_the_memory_budget_hold_the_step_until_it_is_raised() {
    let bodies = || (0..150).map(|id| ball(id, 0.5, Vec3::X * id as f32 * 1e-3));
    let mut world = world_with(Settings { memory_budget_mib: 1, ..Settings::default() }, bodies());
    world.step_blocking().unwrap();
    assert_names(world.finish_blocking(), "memory_budget_mib");
    world.set_settings(Settings::default()).unwrap();
    let mut ample = world_with(Settings::default(), bodies());
    assert_eq!(world.run(2).hash_blocking().unwrap(), ample.run(3).hash_blocking().unwrap());
}

#[test]
fn reserving_past_a_limit_is_refused() {
    let mut world = on_ground([]);
    assert_names(world.reserve(Capacity { contacts: 50_000_000, ..Capacity::default() }), "memory_budget_mib");
    assert_names(
        world.reserve(Capacity { contacts: 2_000_000, ..Capacity::default() }),
        "max_storage_buffer_binding_size",
    );
}

#[test]
fn device_with_too_few_bindings_is_refused_by_name() {
    let (device, queue) =
        open_device(wgpu::Limits { max_storage_buffers_per_shader_stage: 4, ..wgpu::Limits::default() });
    assert_names(World::new(&device, &queue, Settings::default()), "max_storage_buffers_per_shader_stage");
}

#[test]
fn stages_are_timed_only_when_asked_and_possible() {
    let mut world = on_ground(stack(3));
    world.run(2).finish_blocking().unwrap();
    assert!(world.stats().gpu_times.is_empty());
    world.set_timing(Timing::Stages);
    world.run(2).finish_blocking().unwrap();
    let has_clock = GPU.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(world.stats().gpu_times.iter().any(|own| own.name == "solver" && own.dispatches > 0), has_clock);
}

#[test]
fn raising_the_lag_reuses_no_slot_before_its_report_is_in() {
    let mut world = world_with(Settings { lag: Some(1), ..Settings::default() }, stack(1));
    world.set_stress(Stress { readback_delay: u32::MAX, ..Stress::default() });
    world.remove(world.handle(1)).unwrap();
    world.set_settings(Settings { lag: Some(10), ..Settings::default() }).unwrap();
    world.run(3).spawn(cube(2, Vec3::ZERO)).unwrap();
    assert_eq!(world.events(), [Event { step: 1, kind: EventKind::Removed { id: 1 } }]);
}
