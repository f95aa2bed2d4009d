// Reports when sensors, and colliders that ask for it, begin and end to touch.
import package::common::bounds;
import package::narrow_phase::approach::Approach;
import package::state::{colliders, contacts, notices};
import package::state::contacts::{Pair, pairs};

// A touch begins within this share of the margin, and ends beyond twice that.
const TOUCH_SHARE = 0.25;

fn is_sensed(either: u32) -> bool {
    return (either & colliders::COLLIDER_SENSOR) != 0u;
}

// A body that was about to cross a sensor within one step is traced back, to see whether it did.
fn path_to_check(pair: Pair, motion: Approach) -> Approach {
    let way = select(1.0, -1.0, (pair.state & contacts::PAIR_CROSSING) != 0u);
    return Approach(motion.pose, motion.travel * way, motion.margin, motion.reach);
}

// `gap` is the distance now, and `arrives` whether they touch anywhere on the checked path.
fn update(slot: u32, pair: Pair, either: u32, margin: f32, gap: f32, arrives: bool) {
    var state = 0u;
    if is_sensed(either) {
        let crossed = arrives && (pair.state & contacts::PAIR_CROSSING) != 0u;
        let may_cross = arrives && pair.state == 0u;
        state = select(select(0u, contacts::PAIR_CROSSING, may_cross), contacts::PAIR_TOUCHING, gap < 0.0 || crossed);
        state |= select(contacts::PAIR_OUTLIVED, 0u, bounds::overlap(colliders::loose_bounds(pair.a), colliders::loose_bounds(pair.b)));
    } else if (either & colliders::COLLIDER_REPORTS_TOUCH) != 0u {
        state = select(0u, contacts::PAIR_TOUCHING, gap < TOUCH_SHARE * margin * select(1.0, 2.0, pair.state != 0u));
    }
    set_state(slot, pair, state);
}

fn set_state(slot: u32, pair: Pair, state: u32) {
    if state != pair.state {
        pairs[slot].state = state;
    }
    if ((state ^ pair.state) & contacts::PAIR_TOUCHING) != 0u {
        notices::post(select(notices::NOTICE_PARTED, notices::NOTICE_TOUCHED, (state & contacts::PAIR_TOUCHING) != 0u), pair.a, pair.b, 0.0);
    }
}
