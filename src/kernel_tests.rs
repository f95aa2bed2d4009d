//! Tests of single kernels, which the public API cannot reach.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::{
    Capacity, Gpu,
    gpu::{
        frame::Frame,
        readback::Staging,
        shaders::{self as wgsl, Access, Column, Counters, Edge, Kernel},
    },
    passes::activity,
    state::{capacity::Layout, forecast::Forecast, params, storage::Storage},
};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap());

fn storage_for(slots: u32) -> Storage {
    let capacity = Capacity { bodies: slots, colliders: slots, pairs: slots, contacts: slots, joints: 1 };
    let storage = Storage::new(&GPU, Layout { capacity, ..Layout::default() });
    storage.buffers.write(Column::Params, 0, &[params::for_layout(&storage.layout)]);
    storage
}

fn write_list(storage: &Storage, list: u32, words: &[u32]) {
    storage.buffers.write(Column::Work, storage.layout.list_bytes(list).start, words);
}

fn read<T: Pod>(storage: &Storage, bytes: std::ops::Range<u64>) -> Vec<T> {
    let encoder = GPU.device().create_command_encoder(&Default::default());
    let readback = Staging::default().submit(&GPU, encoder, &[(storage.buffers.get(Column::Work), bytes)]);
    readback.wait(&GPU).unwrap();
    readback.all(0).unwrap()
}

fn run(storage: &Storage, record: impl FnOnce(&mut Frame)) {
    let mut frame = Frame::new(&storage.buffers, None);
    record(&mut frame);
    GPU.queue().submit([frame.into_encoder().finish()]);
}

#[test]
fn scan_lists_the_same_slots_as_a_filter() {
    let mut random = fastrand::Rng::with_seed(1);
    for slots in [2, 31, 33, 512, 513, 70_001] {
        let storage = storage_for(slots);
        let members = [1.0, 0.5, 0.01].map(|share| Vec::from_iter((0..slots).filter(|_| random.f32() < share)));
        let mut words = vec![0; (slots.div_ceil(32) * wgsl::SET_COUNT) as usize];
        for (set, members) in (0..).zip(&members) {
            members.iter().for_each(|slot| words[(slot / 32 * wgsl::SET_COUNT + set) as usize] |= 1 << (slot % 32));
        }
        write_list(&storage, wgsl::SETS, &words);
        run(&storage, |frame| {
            activity::list_awake(frame, &Forecast::new(true), &params::for_layout(&storage.layout), false)
        });

        let counters = read::<Counters>(&storage, 0..size_of::<Counters>() as u64)[0];
        for (list, members) in (0..).zip(&members) {
            let listed = read::<u32>(&storage, storage.layout.list_bytes(list));
            assert_eq!(&listed[..counters.lengths[list as usize] as usize], members, "{slots} slots");
        }
    }
}

#[test]
fn colour_sort_gives_the_same_order_as_the_standard_one() {
    let mut random = fastrand::Rng::with_seed(2);
    for count in [2, 127, 512, 513, 40_000] {
        let storage = storage_for(count);
        let mut colours = Vec::from_iter((0..count).map(|_| random.u32(..32).min(random.u32(..32))));
        let edges = Vec::from_iter(colours.iter().map(|&colouring| Edge { colouring, ..Edge::zeroed() }));
        storage.buffers.write(Column::Edges, 0, &edges);
        write_list(&storage, wgsl::CONTACTS, &Vec::from_iter(0..count));
        let mut counters = Counters::zeroed();
        counters.lengths[wgsl::CONTACTS as usize] = count;
        storage.buffers.write(Column::Work, 0, &[counters]);
        run(&storage, |frame| {
            frame.run(Kernel::RankContacts, count / 10);
            frame.run(Kernel::ScheduleColours, 1);
        });

        let starts = read::<u32>(&storage, storage.layout.list_bytes(wgsl::KEY_STARTS));
        let ranks = read::<u32>(&storage, storage.layout.list_bytes(wgsl::SORT_RANKS));
        let mut sorted = vec![u32::MAX; count as usize];
        for (ranked, &colour) in ranks.into_iter().zip(&colours) {
            sorted[(starts[(ranked >> wgsl::RANK_BITS) as usize] + ranked % (1 << wgsl::RANK_BITS)) as usize] = colour;
        }
        colours.sort_unstable();
        assert_eq!(sorted, colours, "{count} contacts");
    }
}

#[test]
fn no_kernel_binds_more_than_eight_storage_buffers() {
    for info in Kernel::ALL.map(Kernel::info) {
        assert!(info.bindings.iter().filter(|(_, access)| *access != Access::Uniform).count() <= 8, "{}", info.name);
    }
}

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl() {
    use naga::{back, valid};

    let files = std::fs::read_dir("shaders/viewer").unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()));
    let viewer = crate::DrawBuffers::wgsl(1) + &crate::WaterBuffers::wgsl(3) + &String::from_iter(files.flatten());
    let kernels = Kernel::ALL.map(Kernel::info).map(|info| (info.name, info.source));
    for (name, source) in kernels.into_iter().chain([("viewer", &*viewer)]) {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32)
            .validate(&module)
            .unwrap();
        let spirv = back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        assert_eq!(spirv[0], 0x0723_0203, "{name}");

        let options = back::msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, msl) = back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(msl.entry_point_names.iter().all(Result::is_ok), "{name}");

        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let hlsl = back::hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(hlsl.entry_point_names.iter().all(Result::is_ok), "{name}");
    }
}
