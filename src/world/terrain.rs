//! Edits heightfields, and moves the origin.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{IVec3, Vec3};

use super::{World, job::Task, recording::Call};
use crate::{
    geometry::heightfield,
    gpu::shaders::GeometryEdit,
    model::{
        check,
        error::{Error, Result},
        handle::ColliderHandle,
        heightfield::{Heightfield, TerrainEdit},
        shape::{Shape, bounds_of},
    },
    state::capacity::Layout,
};

impl World {
    /// Changes some heights and holes of a heightfield on the GPU. The bodies over the change wake.
    pub fn edit_terrain(&mut self, collider: ColliderHandle, edit: &TerrainEdit) -> Result<()> {
        let _call = self.record(|| Call::EditTerrain(collider, edit.clone()));
        let slot = self.ledger.registry.collider_slot(collider)?;
        self.check_is_no_pile(self.ledger.registry.colliders[slot].body)?;
        if let Some(area) = self.write_terrain(slot, edit, None)? {
            self.submit(Task::StirTerrain { collider: slot, area }, Layout::default(), 0);
        }
        if self.ledger.registry.payloads.all.contains_key(&slot) {
            self.ledger.registry.payloads.upset(slot);
            self.ledger.items.unsettle_all();
        }
        Ok(())
    }

    /// Queues an edit, and any new floor. Returns the box in the collider's frame in which bodies are still to be stirred.
    pub(super) fn write_terrain(
        &mut self,
        slot: u32,
        edit: &TerrainEdit,
        floor: Option<f32>,
    ) -> Result<Option<(Vec3, Vec3)>> {
        let not_terrain = || Error::invalid("collider", "must be a heightfield");
        let key = self.ledger.registry.colliders[slot].geometry_key().ok_or_else(not_terrain)?;
        let most_rows =
            edit.heights.iter().map(|row| row.len() / 4 + 2).sum::<usize>() + edit.open.len() + edit.close.len();
        let needs = Layout { edits: most_rows as u32, ..Layout::default() };
        let cooked = self.ledger.registry.geometry.cooked(key).clone();
        let offsets = || edit.heights.iter().flatten().map(|height| height - cooked.outline.centre.y);
        let outgrows = floor.is_some()
            || offsets().any(|offset| (heightfield::THICKNESS - offset).max(offset) > cooked.outline.half.y);
        let geometry_rows = self.needs(0, 0, 0).geometry_rows + u32::from(outgrows) * cooked.rows.len() as u32;
        self.check_room(Layout { geometry_rows, ..needs }, || "the edit".to_owned())?;
        let store = &mut self.ledger.registry.geometry;
        let Some(Shape::Heightfield(field)) = store.shape_mut(key) else { return Err(not_terrain()) };
        field.check_edit(edit)?;

        let touched = Heightfield::apply(field, edit);
        floor.into_iter().for_each(|floor| Arc::make_mut(field).floor = Some(floor));
        let mut indices: Vec<usize> = touched.iter().map(|&(sample, _)| field.index_of(sample) / 4).collect();
        indices.sort_unstable();
        indices.dedup();
        let as_edit = |(row, words)| GeometryEdit { words, row: cooked.rows.start + row, ..GeometryEdit::zeroed() };
        let rows: Vec<_> = indices.into_iter().map(|index| as_edit(heightfield::sample_row(field, index))).collect();
        let points: Vec<Vec3> =
            touched.iter().flat_map(|(_, points)| *points).map(|point| point - cooked.outline.centre).collect();
        let (lower, upper) = bounds_of(&points);
        // A sample moves the cells on every side of it, up to whatever their other corners' heights are.
        let around = Vec3::new(field.cell_size[0], 2.0 * cooked.outline.half.y, field.cell_size[1]);

        self.ledger.registry.revision += 1;
        if outgrows {
            let reusable_from = self.reusable_from();
            self.ledger.registry.geometry.cook_again(key, reusable_from)?;
            self.rewrite_colliders(self.ledger.registry.colliders[slot].body);
            return Ok(None);
        }
        let area = (!rows.is_empty()).then_some((lower - around, upper + around));
        self.commands.edits.extend(rows);
        Ok(area)
    }

    /// Moves the world's origin to `origin`, in whole metres, so that every position drops by that much.
    ///
    /// Contacts, joints and sleep are kept. Positions are 32-bit floats, so do this once the action is
    /// more than about 4 km out. The world's bounds stay centred on the origin, and events of earlier
    /// steps keep the old coordinates.
    pub fn shift_origin(&mut self, origin: IVec3) -> Result<()> {
        let _call = self.record(|| Call::ShiftOrigin(origin));
        check::vector("origin", origin.as_vec3(), check::FARTHEST)?;
        self.submit(Task::ShiftOrigin(origin.as_vec3()), Layout::default(), 0);
        self.ledger.origin = self.ledger.origin.wrapping_add(origin);
        self.shift_debris(origin.as_vec3());
        self.shift_waters(origin.as_vec3());
        let air = &mut self.ledger.air;
        air.gauges.shift(origin.as_vec3());
        let blasts = air.bursts.iter_mut().map(|burst| &mut burst.def).chain(&mut air.waiting);
        blasts.for_each(|blast| blast.position -= origin.as_vec3());
        Ok(())
    }
}
