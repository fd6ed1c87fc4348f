//! Reading a heightmap's BLOB, from any thread.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags};

/// Reads heightmaps on as many connections as there are threads asking.
pub struct HeightmapReader {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
}

impl HeightmapReader {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, idle: Mutex::default() }
    }

    /// A body's heights in metres, north row first, checked against their hash.
    pub fn read(&self, body_id: &str) -> Result<Vec<f32>> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let reused = idle().pop();
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection =
                reused.map_or_else(|| Connection::open_with_flags(&self.path, flags), Ok)?;
            let heights = read_blob(&connection, body_id);
            idle().push(connection);
            heights
        };
        read().with_context(|| format!("cannot read the heightmap of {body_id} from systems.db"))
    }
}

fn read_blob(connection: &Connection, body_id: &str) -> Result<Vec<f32>> {
    let mut find = connection
        .prepare_cached("SELECT rowid, data_blake3 FROM atlas_body_heightmaps WHERE body_id = ?")?;
    let (row, hash): (i64, [u8; 32]) = find.query_row([body_id], |row| row.try_into())?;
    let blob = connection.blob_open("main", "atlas_body_heightmaps", "data", row, true)?;
    let mut words = vec![0_u32; blob.len() / 4];
    let bytes = bytemuck::cast_slice_mut(&mut words);
    blob.read_at_exact(bytes, 0)?;
    ensure!(
        blake3::hash(bytes) == hash,
        "it is damaged: delete systems.db, which the next run rebuilds"
    );
    Ok(words.into_iter().map(|word| f32::from_bits(u32::from_le(word))).collect())
}
