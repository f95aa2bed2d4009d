//! Sorts the contacts into colours, within which they can be solved at once.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::forecast::Forecast,
};

const MOST_WIDE_ROUNDS: u32 = 6;
/// One workgroup colours this many contacts faster than two more dispatches would.
const FEW_CONTACTS: u32 = 768;

pub fn colour_contacts(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("colouring");
    let contacts = forecast.contacts(wgsl::CONTACTS);
    frame.run(Kernel::KeepColours, contacts);
    frame.run(Kernel::PrepareBodies, forecast.awake_bodies());

    // A round colours about half of the contacts that wait.
    let waiting = forecast.new_contacts();
    let rounds =
        forecast.stress.wide_colours.unwrap_or((2 * waiting / FEW_CONTACTS).max(1).ilog2()).min(MOST_WIDE_ROUNDS);
    for round in 0..rounds {
        frame.run_with(Kernel::BidForColours, waiting, round);
        frame.run_with(Kernel::ClaimWonColours, waiting, round);
    }
    frame.run_with(Kernel::FinishColouring, 1, rounds);
    frame.run(Kernel::RankContacts, contacts / wgsl::RANK_BATCH);
    frame.run(Kernel::ScheduleColours, 1);
}
