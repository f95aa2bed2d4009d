//! Runs a scene on Rapier, with all of the processor's cores.

use std::collections::HashMap;

use rapier3d::prelude as rapier;
use riprap::{BodyDef, JointKind, Motion, Shape, scene::Scene};

use crate::{Figures, Heat, time_steps};

fn add(world: &mut rapier::PhysicsWorld, scene: &Scene, body: &BodyDef) -> Option<rapier::RigidBodyHandle> {
    let collider = match body.shape {
        Shape::Box { half_extents: half } => rapier::ColliderBuilder::cuboid(half.x, half.y, half.z),
        Shape::Sphere { radius } => rapier::ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_height } => rapier::ColliderBuilder::capsule_y(half_height, radius),
        Shape::Cylinder { radius, half_height } => rapier::ColliderBuilder::cylinder(half_height, radius),
        Shape::Hull { ref points } => rapier::ColliderBuilder::convex_hull(points)?,
        Shape::Mesh { ref vertices, ref triangles } => {
            let flags = rapier::TriMeshFlags::FIX_INTERNAL_EDGES;
            rapier::ColliderBuilder::trimesh_with_flags(vertices.to_vec(), triangles.to_vec(), flags).ok()?
        }
        _ => return None,
    };
    let material = body.material.resolve(&scene.materials).ok()?;
    let builder = match body.motion {
        Motion::Dynamic => rapier::RigidBodyBuilder::dynamic(),
        Motion::Fixed => rapier::RigidBodyBuilder::fixed(),
        Motion::Kinematic => rapier::RigidBodyBuilder::kinematic_velocity_based(),
    };
    let builder = builder.pose(rapier::Pose::from_parts(body.position, body.rotation)).linvel(body.velocity);
    let (handle, _) = world.insert(
        builder.can_sleep(scene.settings.sleep && body.can_sleep),
        collider.density(material.density).friction(material.friction).restitution(material.restitution),
    );
    Some(handle)
}

/// `None` for a scene with parts that are not translated.
pub fn run(heat: &Heat) -> Option<Figures> {
    let scene = &heat.scene;
    let mut world = rapier::PhysicsWorld::new();
    world.gravity = scene.settings.gravity;

    let added = |body: &BodyDef| Some((body.id, add(&mut world, scene, body)?));
    let handles: HashMap<_, _> = scene.bodies.iter().map(added).collect::<Option<_>>()?;
    for joint in &scene.joints {
        let [first, second] = [joint.to.filter(|_| joint.kind == JointKind::Ball)?, joint.body].map(|id| handles[&id]);
        let anchor_on =
            |body: rapier::RigidBodyHandle| world.bodies[body].position().inverse_transform_point(joint.anchor);
        let ball =
            rapier::SphericalJointBuilder::new().local_anchor1(anchor_on(first)).local_anchor2(anchor_on(second));
        world.impulse_joints.insert(first, second, ball.contacts_enabled(false), true);
    }
    let ms = time_steps(heat, |steps| {
        (0..steps).for_each(|_| world.step());
        Ok(())
    });
    let moving = world.bodies.iter().filter(|(_, body)| body.is_dynamic());
    Some(Figures::of(ms.ok()?, moving.map(|(_, body)| body.translation().y)))
}
