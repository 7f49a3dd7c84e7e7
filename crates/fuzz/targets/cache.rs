#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| usn_fuzz::cache::run(input));
