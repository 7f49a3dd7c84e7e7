//! The input is a stored table. One that opens must be written and opened again whole, and must compare.

use std::io;
use std::path::Path;

use usn::{Scheme, Side, Table};

use crate::semantics;

pub fn run(input: &[u8]) {
    let Ok(table) = Table::from_json(input) else {
        return;
    };
    let stored = table.to_json();
    let mut other = Table::from_json(stored.as_bytes()).expect("a table that usn wrote opens");
    assert_eq!(other.to_json(), stored);
    assert!(table.changes_to(&other).is_empty());
    // The names go to other kernels.
    for unit in &mut other.units {
        let names: Vec<_> = unit.kernels.iter().map(|kernel| kernel.name.clone()).collect();
        unit.kernels
            .iter_mut()
            .zip(names.into_iter().skip(1))
            .for_each(|(kernel, name)| kernel.name = name);
    }
    table.changes_to(&other.without_positions());
}

pub fn seeds() -> io::Result<Vec<Vec<u8>>> {
    let units = semantics::seeds()?
        .into_iter()
        .filter_map(|seed| semantics::answer(&seed));
    let units = units.filter(|unit| !unit.kernels.is_empty());
    let tables = units.filter_map(|unit| Table::new(Scheme::Stable, Side::Device, &[unit], Path::new(".")).ok());
    Ok(tables.map(|table| table.to_json().into_bytes()).collect())
}
