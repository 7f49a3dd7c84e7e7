#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| usn_fuzz::table::run(input));
