// Applies commands to items. They come sorted by slot, and one thread runs all of a slot's in order.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{bodies, work};
import package::state::items::{Item, Show, items, pose_of, shows};
import package::state::params::params;

const ITEM_WRITE = 0u;
const ITEM_ORDER = 1u;
// Changes its size and its looks.
const ITEM_RESHAPE = 2u;
// Takes the pose of the new body `item.body` as relative to its own. It is alone in its batch.
const ITEM_EMBODY = 3u;

struct ItemCommand {
    item: Item,
    slot: u32,
    kind: u32,
}

var<storage, read> item_commands: array<ItemCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_items(thread: Thread) {
    let count = work::unless_halted(params.item_commands);
    for (var first = thread.id.x; first < count; first += stride(thread)) {
        let slot = item_commands[first].slot;
        if first > 0u && item_commands[first - 1u].slot == slot {
            continue;
        }
        for (var i = first; i < count && item_commands[i].slot == slot; i++) {
            apply(slot, item_commands[i].kind, item_commands[i].item);
        }
    }
}

fn apply(slot: u32, kind: u32, given: Item) {
    let item = &items[slot];
    if kind == ITEM_WRITE {
        items[slot] = given;
        shows[slot] = Show();
    } else if kind == ITEM_ORDER {
        item.order = given.order;
        item.goal = given.goal;
        item.goal_collider = given.goal_collider;
        item.turn = given.turn;
    } else if kind == ITEM_RESHAPE {
        item.rotation = select(item.rotation, given.rotation, any(item.half != given.half));
        item.half = given.half;
        item.drag = given.drag;
        item.bulk = given.bulk;
        item.color = given.color;
    } else {
        let pose = math::within(pose_of(slot, 1.0), bodies::pose_between(given.body, 1.0));
        bodies::poses[given.body] = bodies::Pose(pose.position, pose.rotation);
        bodies::previous_poses[given.body] = bodies::poses[given.body];
    }
}
