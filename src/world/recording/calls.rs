//! Every call that changes a world, as data.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::*;

/// Each line gives a variant, and the method that it stands for.
macro_rules! calls {
    ($($variant:ident($($field:ident: $type:ty),*) => $method:ident($($argument:expr),*),)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Call {
            $($variant($($type),*),)*
            /// What [`World::hash_blocking`] gave.
            Hash(u64),
        }

        impl Call {
            /// Says whether the world is as it was, so far as this call can tell.
            pub fn repeat(self, world: &mut World) -> Result<bool> {
                match self {
                    $(Self::$variant($($field),*) => world.$method($($argument),*).map(|_| true),)*
                    Self::Hash(hash) => Ok(world.hash_blocking()? == hash),
                }
            }
        }
    };
}

calls! {
    SetSettings(settings: Settings) => set_settings(settings),
    AddMaterial(name: Arc<str>, material: Material) => add_material(name, material),
    AddPartLists(lists: BTreeMap<Arc<str>, Vec<PartDef>>) => add_part_lists(&lists),
    ShiftOrigin(origin: IVec3) => shift_origin(origin),
    EditTerrain(collider: ColliderHandle, edit: TerrainEdit) => edit_terrain(collider, &edit),
    Spawn(def: BodyDef) => spawn(def),
    Remove(body: BodyHandle) => remove(body),
    SetMotion(body: BodyHandle, motion: Motion) => set_motion(body, motion),
    SetPose(body: BodyHandle, position: Vec3, rotation: Quat) => set_pose(body, position, rotation),
    MoveTo(body: BodyHandle, position: Vec3, rotation: Quat) => move_to(body, position, rotation),
    SetVelocity(body: BodyHandle, velocity: Vec3) => set_velocity(body, velocity),
    SetAngularVelocity(body: BodyHandle, angular_velocity: Vec3) => set_angular_velocity(body, angular_velocity),
    ApplyImpulse(body: BodyHandle, impulse: Vec3) => apply_impulse(body, impulse),
    ApplyImpulseAt(body: BodyHandle, impulse: Vec3, point: Vec3) => apply_impulse_at(body, impulse, point),
    ApplyAngularImpulse(body: BodyHandle, impulse: Vec3) => apply_angular_impulse(body, impulse),
    Wake(body: BodyHandle) => wake(body),
    AddCollider(body: BodyHandle, def: ColliderDef) => add_collider(body, def),
    RemoveCollider(collider: ColliderHandle) => remove_collider(collider),
    SetLayers(body: BodyHandle, layers: Layers) => set_layers(body, layers),
    AddJoint(def: JointDef) => add_joint(def),
    RemoveJoint(joint: JointHandle) => remove_joint(joint),
    SetMotor(joint: JointHandle, motor: Option<Motor>) => set_motor(joint, motor),
    SetLimits(joint: JointHandle, limits: Option<[f32; 2]>) => set_limits(joint, limits),
    SpawnCharacter(def: CharacterDef) => spawn_character(def),
    Walk(character: BodyHandle, velocity: Vec3) => walk(character, velocity),
    Jump(character: BodyHandle, speed: f32) => jump(character, speed),
    SpawnStructure(def: StructureDef) => spawn_structure(def),
    AddElements(structure: u64, elements: Vec<ElementDef>, bonds: Vec<BondDef>) => add_elements(structure, &elements, &bonds),
    RemoveElements(ids: Vec<u64>) => remove_elements(&ids),
    RemoveStructure(id: u64) => remove_structure(id),
    SetDoor(id: u64, open: bool) => set_door(id, open),
    StressElement(id: u64, force: Vec3) => stress_element(id, force),
    Damage(id: u64, energy: f32) => damage(id, energy),
    Destroy(id: u64) => destroy(id),
    Detonate(def: BlastDef) => detonate(def),
    AddGauge(def: GaugeDef) => add_gauge(def),
    RemoveGauge(id: u64) => remove_gauge(id),
    AddItemKinds(kinds: BTreeMap<Arc<str>, ItemKind>) => add_item_kinds(&kinds),
    AddItems(defs: Vec<ItemDef>) => add_items(&defs),
    AddItem(def: ItemDef) => add_item(def),
    RemoveItem(id: u64) => remove_item(id),
    StowItem(id: u64, container: u64) => stow_item(id, container),
    PlaceItem(id: u64, position: Vec3, rotation: Quat) => place_item(id, position, rotation),
    ThrowItem(id: u64, velocity: Vec3) => throw_item(id, velocity),
    SetItemQuantity(id: u64, quantity: u32) => set_item_quantity(id, quantity),
    SetItemData(id: u64, data: String) => set_item_data(id, &data),
    ShoveItems(shove: Shove) => shove_items(shove),
    DamageItem(id: u64, energy: f32) => damage_item(id, energy),
    BurnItem(id: u64) => burn_item(id),
    BodyToItem(id: u64, kind: Option<String>) => body_to_item(id, kind.as_deref()),
    ItemToBody(id: u64) => item_to_body(id),
    DivideCube(id: u64) => divide_cube(id),
    BranchItem(id: u64) => branch_item(id),
    Dig(area: Area) => dig(area),
    ConsumeLitter(appetite: Appetite) => consume_litter(appetite),
    SetBounce(body: BodyHandle, bounce: Option<Bounce>) => set_bounce(body, bounce),
    CancelThrow(body: BodyHandle) => cancel_throw(body),
    Toss(id: u64, tiles: f32, silent: bool) => toss(id, tiles, silent),
    Eject(id: u64) => eject(id),
    SetWind(wind: Wind) => set_wind(wind),
    Shake(quake: Quake) => shake(quake),
    RaiseDust(def: DustDef) => raise_dust(def),
    SetWater(def: WaterDef) => set_water(def),
    RemoveWater(id: u64) => remove_water(id),
    Splash(splash: Splash) => splash(splash),
    AddCompartment(def: CompartmentDef) => add_compartment(def),
    Breach(breach: Breach) => breach(breach),
    MendCompartment(id: u64, flooded: f32) => mend_compartment(id, flooded),
    SpawnVehicle(def: VehicleDef) => spawn_vehicle(def),
    Drive(id: u64, controls: Controls) => drive(id, controls),
    LoadCargo(carrier: u64, cargo: u64) => load_cargo_blocking(carrier, cargo),
    UnloadCargo(cargo: u64) => unload_cargo_blocking(cargo),
    DamagePart(id: u64, cell: Cell, energy: f32) => damage_part(id, cell, energy),
    CrashVehicle(id: u64, point: Vec3, energy: f32) => crash_vehicle(id, point, energy),
}
