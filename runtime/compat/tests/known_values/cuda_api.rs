//! CUDA's runtime API.

use cu2rs_compat::prelude::*;

use crate::{address, run_alone};

#[test]
fn the_last_error_stays_until_it_is_taken() {
    assert_eq!(cuda::status(cuda::set_device(7)), 101);
    assert_eq!(cuda::status(cuda::set_device(0)), 0);
    assert_eq!([cuda::last_error(), cuda::take_last_error(), cuda::last_error()], [101, 101, 0]);
    assert_eq!(fmt::Str(cuda::error_name(9)).to_string(), "cudaErrorInvalidConfiguration");
    assert_eq!(fmt::Str(cuda::error_string(2)).to_string(), "out of memory");
    assert_eq!(fmt::Str(cuda::error_string(-5)).to_string(), "unrecognized error code");
}

#[test]
fn bad_arguments_get_cuda_s_codes() {
    let (queue, mut data, mut host) = (cuda::queue(), Ptr::<u8>::null(), [0u8; 32]);
    let host = address(&mut host);
    assert_eq!(cuda::status(queue.allocate_device(address(&mut data), 1 << 60)), 2);
    assert_eq!(cuda::status(queue.allocate_device(Ptr::<Ptr<u8>>::null(), 16)), 1);
    queue.allocate_device(address(&mut data), 16).unwrap();
    unsafe {
        assert_eq!(cuda::status(queue.copy_bytes(data, host, 17, cuda::TO_DEVICE)), 1);
        assert_eq!(cuda::status(queue.copy_bytes(data, host, 16, 9)), 21);
        assert_eq!(cuda::status(queue.copy_2d(data, 4, host, 8, 8, 2)), 12);
    }
    assert_eq!(cuda::status(cuda::device_attribute(address(&mut 0), -1, 0)), 1);
}

#[kernel]
unsafe fn nothing(_item: NdItem<1>) {}

#[test]
fn a_launch_of_a_bad_shape_is_an_invalid_value() {
    for (groups, size) in [(0, 1), (1, 0), (1, 2048)] {
        let kernel = unsafe { nothing() };
        let launch = cuda::queue().parallel_for(NdRange::from_groups(groups, size), kernel);
        assert_eq!(cuda::status(launch), 1);
    }
}

#[test]
fn attributes_agree_with_cuda() {
    let attribute = |attribute| {
        let mut value = 0;
        cuda::device_attribute(address(&mut value), attribute, 0).map(|()| value).unwrap()
    };
    assert_eq!([1, 4, 6, 8, 10].map(attribute), [1024, 64, 65535, 49152, 32]);
}

#[test]
fn pitched_copies_skip_the_padding() {
    let (queue, mut array, mut host) =
        (cuda::queue(), cuda::PitchedPtr::default(), *b"abcdefghijkl");
    let host_array = cuda::PitchedPtr::new(address(&mut host).cast(), 3, 3, 2);
    let whole = cuda::Extent::new(3, 2, 2);
    queue.allocate_3d(address(&mut array), whole).unwrap();
    assert_eq!((array.pitch, array.xsize, array.ysize), (512, 3, 2));
    let back =
        cuda::Copy3d { src_ptr: array, dst_ptr: host_array, extent: whole, ..Default::default() };
    let (dst_pos, extent) = (cuda::Position::new(1, 0, 1), cuda::Extent::new(2, 2, 1));
    unsafe {
        queue.memset_3d(array, b'.', whole).unwrap();
        queue
            .copy_3d(&cuda::Copy3d { src_ptr: host_array, dst_ptr: array, dst_pos, extent, ..back })
            .unwrap();
        queue.copy_3d(&back).unwrap();
    }
    assert_eq!(&host, b".......ab.de");
}

#[test]
fn only_recorded_events_with_timing_have_a_time() {
    let [mut start, mut end, mut untimed] = [cuda::Event::NONE; 3];
    let mut time = 0.0;
    cuda::Event::create(address(&mut start)).unwrap();
    cuda::Event::create(address(&mut end)).unwrap();
    cuda::Event::create_with_flags(address(&mut untimed), cuda::EVENT_DISABLE_TIMING).unwrap();
    assert_eq!(end.query(), 0);
    start.record(cuda::Stream::DEFAULT).and(start.wait()).unwrap();
    assert_eq!(cuda::status(cuda::elapsed_time(address(&mut time), start, end)), 400);
    std::thread::sleep(std::time::Duration::from_millis(5));
    end.record(cuda::Stream::DEFAULT).and(untimed.record(cuda::Stream::DEFAULT)).unwrap();
    assert_eq!(cuda::status(cuda::elapsed_time(address(&mut time), start, untimed)), 400);
    cuda::elapsed_time(address(&mut time), start, end).unwrap();
    assert!(time >= 4.0, "{time}");
    assert_eq!([end.destroy(), end.destroy()].map(cuda::status), [0, 400]);
}

#[test]
fn the_log_holds_the_first_eight_copies_to_the_host() {
    if std::env::var_os("CU2RS_COPY_LOG").is_some() {
        let (queue, mut host) = (cuda::queue(), [7u8; 16]);
        let (device, host) = (queue.malloc_device::<u8>(16).unwrap(), address(&mut host));
        for bytes in 0..12 {
            unsafe {
                queue.copy_bytes(device, host, 16, cuda::TO_DEVICE).unwrap();
                queue.copy_bytes(host, device, 16, cuda::INFERRED).unwrap();
                queue.copy_bytes_async(host, device, bytes, cuda::TO_HOST).unwrap();
            }
        }
        return;
    }
    let path = format!("{}/copies-{}.jsonl", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let name = "cuda_api::the_log_holds_the_first_eight_copies_to_the_host";
    assert!(run_alone(name, "CU2RS_COPY_LOG", path.as_ref()).status.success());
    let log = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert_eq!(log.lines().count(), 8);
    for (index, line) in log.lines().enumerate() {
        let (bytes, hex) = (index + 1, "07".repeat(index + 1));
        assert!(line.starts_with(&format!(r#"{{"index":{index},"bytes":{bytes},"#)), "{line}");
        assert!(line.contains(&format!(r#""samples":{{"0":"{hex}"}}"#)), "{line}");
    }
}
