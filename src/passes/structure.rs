//! The GPU's part in structures: elements give way to blows, and their loads go to the host.

use super::joints;
use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel, Params},
    },
    state::{forecast::Forecast, registry::Features},
};

/// Before the parted pairs are released.
pub fn lift_loads(frame: &mut Frame, forecast: &Forecast, features: Features) {
    if features.structures {
        frame.run_with(Kernel::LiftLoads, forecast.pairs(wgsl::PARTED_PAIRS), wgsl::PARTED_PAIRS);
        if features.surfaces {
            frame.run_with(Kernel::LiftLoads, forecast.contacts(wgsl::SURFACE_PAIRS), wgsl::SURFACE_PAIRS);
        }
    }
}

/// Before the sweeps.
pub fn limit_contacts(frame: &mut Frame, forecast: &Forecast, features: Features) {
    if features.structures {
        frame.run(Kernel::LimitContacts, forecast.contacts(wgsl::CONTACTS));
    }
}

/// After them, and before the bodies move.
pub fn report_loads(frame: &mut Frame, forecast: &Forecast, params: &Params, features: Features) {
    if features.structures {
        frame.stage("structure");
        frame.run(Kernel::ReportContactLoads, forecast.contacts(wgsl::CONTACTS));
        frame.run(Kernel::ReportStruckBodies, forecast.awake_bodies());
        if joints::are_present(params) {
            frame.run(Kernel::ReportJointLoads, params.joint_slots);
        }
    }
}
