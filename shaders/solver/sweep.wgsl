// Sweeps over the constraints, from the highest colour down. Within a colour no two threads write
// the same body. A large colour gets a dispatch of its own; the small ones share one workgroup.
// Both run this same code, so where the host draws that line changes no bit of the result.
import package::common::thread::TEAM_SIZE;
import package::joints::solve;
import package::solver::contact;
import package::state::params::dispatch;
import package::state::solver::{TAIL_FROM, TILE_SIZE, constraints, schedule};

struct Team {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// A thread's first place, and where it stops. Each tile's worth of threads takes a run of tiles in a row, as a software
// adapter runs those threads to their end before the next, and would miss its cache at every stride.
fn share_of(team: Team, start: u32, end: u32) -> vec2u {
    let threads = team.groups.x * TEAM_SIZE;
    let length = (end - start + threads - 1u) / threads * TILE_SIZE;
    let first = start + team.id.x / TILE_SIZE * length;
    return vec2u(first + team.id.x % TILE_SIZE, min(first + length, end));
}

fn run(sweep: u32, team: Team, with_joints: bool) {
    let is_tail = dispatch.argument >= TAIL_FROM;
    let lowest = dispatch.argument % TAIL_FROM;
    for (var above = select(lowest + 1u, schedule.colours, is_tail); above > lowest; above--) {
        let first_joint = schedule.starts[2u * above - 1u];
        let start = schedule.starts[2u * above - 2u];
        let share = share_of(team, start - start % TILE_SIZE, first_joint);
        for (var place = share.x; place < share.y; place += TILE_SIZE) {
            if place >= start {
                contact::solve(sweep, place);
            }
        }
        for (var place = first_joint + team.id.x; with_joints && place < schedule.starts[2u * above]; place += team.groups.x * TEAM_SIZE) {
            solve::solve(sweep, constraints[place / TILE_SIZE].a[place % TILE_SIZE].body);
        }
        storageBarrier();
    }
}

@compute @workgroup_size(TEAM_SIZE)
fn warm_start(team: Team) {
    run(contact::SWEEP_WARM_START, team, false);
}

@compute @workgroup_size(TEAM_SIZE)
fn push_apart(team: Team) {
    run(contact::SWEEP_PUSH, team, false);
}

@compute @workgroup_size(TEAM_SIZE)
fn relax(team: Team) {
    run(contact::SWEEP_RELAX, team, false);
}

@compute @workgroup_size(TEAM_SIZE)
fn bounce(team: Team) {
    run(contact::SWEEP_BOUNCE, team, false);
}

// A world without joints does not pay for their registers.
@compute @workgroup_size(TEAM_SIZE)
fn warm_start_with_joints(team: Team) {
    run(contact::SWEEP_WARM_START, team, true);
}

@compute @workgroup_size(TEAM_SIZE)
fn push_apart_with_joints(team: Team) {
    run(contact::SWEEP_PUSH, team, true);
}

@compute @workgroup_size(TEAM_SIZE)
fn relax_with_joints(team: Team) {
    run(contact::SWEEP_RELAX, team, true);
}
