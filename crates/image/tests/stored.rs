//! A value comes back from a file as it was, or not at all.

use std::fs;

use tempfile::NamedTempFile;
use usn_image::{Column, Image, ImageFile};

type Value = (Column<u8>, String, Column<[u32; 3]>, Image);

const KEY: u64 = 7;

fn stored() -> NamedTempFile {
    let inner = Image::of(&Column::from(vec![-1_i16; 40])).unwrap();
    let value: Value = (vec![1, 2, 3].into(), "text".into(), vec![[4; 3]; 32].into(), inner);
    let mut bytes = 9_u32.to_ne_bytes().to_vec();
    ImageFile::write(&value, KEY, 1, &mut bytes).unwrap();
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn read(file: &NamedTempFile, key: u64) -> Option<(Column<u32>, Value)> {
    ImageFile::open(file.path())?.read(key)
}

#[test]
fn columns_grow_in_place_and_beyond_without_harm_to_their_neighbours_or_the_file() {
    let file = stored();
    let before = fs::read(&file).unwrap();
    let (front, (mut bytes, text, mut triples, inner)) = read(&file, KEY).unwrap();
    let place = triples.as_ptr();
    triples.push([5; 3]);
    assert_eq!(triples.as_ptr(), place);
    triples.fill_up_to(100);
    (4..=200).for_each(|byte| bytes.push(byte));

    assert_eq!((front[0], &*text), (9, "text"));
    assert_eq!(*bytes, Vec::from_iter(1..=200));
    assert_eq!(*triples, [vec![[4; 3]; 32], vec![[5; 3]], vec![[0; 3]; 67]].concat());
    assert_eq!(*inner.into_value::<Column<i16>>().unwrap(), [-1; 40]);
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn an_image_in_memory_gives_its_value() {
    let value = (Column::from(vec![1_u8; 9]), Column::from(vec![2_u64; 2]));
    let (bytes, words): (Column<u8>, Column<u64>) = Image::of(&value).unwrap().into_value().unwrap();
    assert_eq!((&*bytes, &*words), (&*value.0, &*value.1));
}

#[test]
fn another_key_a_changed_byte_or_a_cut_gives_nothing() {
    let file = stored();
    assert!(read(&file, KEY + 1).is_none());
    let sound = fs::read(&file).unwrap();
    for at in 8..sound.len() {
        let mut changed = sound.clone();
        changed[at] ^= 1;
        for bytes in [&changed, &sound[..at]] {
            fs::write(&file, bytes).unwrap();
            assert!(read(&file, KEY).is_none(), "at byte {at}");
        }
    }
}
