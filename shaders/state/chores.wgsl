// What the host tells the kernels of items, cubes, piles, bounces and weather.

const MOST_SHOVES = 16u;

struct Chores {
    // The mean, in m/s, and the gusts and swirl as shares of it.
    wind: vec3f,
    gusts: f32,
    // What the ground's shaking adds to gravity in this step, in m/s².
    shaking: vec3f,
    swirl: f32,
    // The items that rest in this box are set on their surface again.
    unsettled_lower: vec3f,
    // In s. It starts over now and then, which keeps it exact.
    time: f32,
    unsettled_upper: vec3f,
    tile: f32,
    // The middle and the radius of each blow on items.
    shoves: array<vec4f, MOST_SHOVES>,
    shove_count: u32,
    item_slots: u32,
    // Non-zero if items need a look even with no body awake; the same for their show; and if all need their place in the world.
    are_items_busy: u32,
    is_show_on: u32,
    locates_all: u32,
    // Non-zero in the steps in which resting items feel the weather.
    lifts_items: u32,
    // One item in this many moves inside its cube; 0 for none.
    show_stride: u32,
    // The same, or 1 in a step in which that has changed, and shows must end.
    show_hop: u32,
    bounce_budget: u32,
    pile_orders: u32,
    puffs: u32,
    dust_slots: u32,
    // For drawing: from the previous step's poses, at 0, to the current ones.
    blend: f32,
}
