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

fn run(sweep: u32, team: Team, with_joints: bool) {
    let is_tail = dispatch.argument >= TAIL_FROM;
    let lowest = dispatch.argument % TAIL_FROM;
    for (var above = select(lowest + 1u, schedule.colours, is_tail); above > lowest; above--) {
        let first_joint = schedule.starts[2u * above - 1u];
        for (var place = schedule.starts[2u * above - 2u] + team.id.x; place < first_joint; place += team.groups.x * TEAM_SIZE) {
            contact::solve(sweep, place);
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
