//! Finished work by the hash of its whole input.
//!
//! Entries never change and are verified when read, so machines can share a folder, and a damaged
//! entry is only a miss. An entry has a small head, which most builds need alone, and a large body:
//!
//! ```text
//! u64(head's length)  BLAKE3(key, body's hash, head)  BLAKE3(body)  head  body
//! ```

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Context;
use blake3::Hash;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Room for entries that the last build did not use: other seasons, branches and undone edits.
const SPARE_BYTES: u64 = 1 << 30;

/// Lists the entries, the last used first. File times would not survive a CI cache.
const RECENT: &str = "recent.txt";

/// The key of the work of that kind on that input, by this very code.
pub fn key(kind: &str, input: &impl Serialize) -> Hash {
    let code = [
        env!("CARGO_PKG_VERSION"),
        seasonc_runtime::SOURCE_DIGEST,
        seasonc_planners::SOURCE_DIGEST,
    ];
    blake3::hash(&postcard::to_stdvec(&(code, kind, input)).expect("an input is plain data"))
}

/// A folder of entries, or none: then every read misses.
#[derive(Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    used: Mutex<BTreeSet<String>>,
}

impl Cache {
    pub fn open(folder: Option<PathBuf>) -> anyhow::Result<Self> {
        if let Some(folder) = &folder {
            let failed = || format!("cannot create the cache {}", folder.display());
            fs::create_dir_all(folder).with_context(failed)?;
        }
        Ok(Self { folder, used: Mutex::default() })
    }

    pub fn head<Head: DeserializeOwned>(&self, key: Hash) -> Option<Head> {
        Some(self.open_entry(key)?.0)
    }

    pub fn entry<Head: DeserializeOwned>(&self, key: Hash) -> Option<(Head, Vec<u8>)> {
        let (head, body_hash, mut file) = self.open_entry(key)?;
        let mut body = Vec::new();
        file.read_to_end(&mut body).ok()?;
        (blake3::hash(&body) == body_hash).then_some((head, body))
    }

    /// Stores an entry whose body is the parts, joined.
    pub fn store(&self, key: Hash, head: &impl Serialize, parts: &[&[u8]]) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let head = postcard::to_stdvec(head)?;
        let body_hash = hash_of(parts);
        let length = (head.len() as u64).to_le_bytes();
        let head_hash = hash_of(&[key.as_bytes(), body_hash.as_bytes(), &head]);
        let front = [&length[..], head_hash.as_bytes(), body_hash.as_bytes(), &head].concat();

        // Not synced: after a power cut a torn entry fails its hash.
        let write = || -> io::Result<()> {
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            file.write_all(&front)?;
            parts.iter().try_for_each(|part| file.write_all(part))?;
            file.persist(self.use_path(folder, key))?;
            Ok(())
        };
        write().with_context(|| format!("cannot write to the cache {}", folder.display()))
    }

    /// Deletes all but the entries that this run used and the latest of the others.
    pub fn prune(&self) -> io::Result<()> {
        self.prune_to(SPARE_BYTES)
    }

    fn prune_to(&self, mut spare_bytes: u64) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let used = self.used.lock().expect("no panic under this lock");
        let earlier = fs::read_to_string(folder.join(RECENT)).unwrap_or_default();

        let mut kept: Vec<&str> = used.iter().map(String::as_str).collect();
        for name in earlier.lines().filter(|name| !used.contains(*name)) {
            let Ok(entry) = fs::metadata(folder.join(name)) else { continue };
            let Some(left) = spare_bytes.checked_sub(entry.len()) else { break };
            spare_bytes = left;
            kept.push(name);
        }
        fs::write(folder.join(RECENT), kept.join("\n"))?;

        let kept: BTreeSet<&str> = kept.into_iter().chain([RECENT]).collect();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if !kept.contains(&*entry.file_name().to_string_lossy()) && entry.file_type()?.is_file()
            {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// The verified head, the body's hash, and the file at the body's start.
    fn open_entry<Head: DeserializeOwned>(&self, key: Hash) -> Option<(Head, Hash, File)> {
        let mut file = File::open(self.use_path(self.folder.as_ref()?, key)).ok()?;
        let mut front = [0; 72];
        file.read_exact(&mut front).ok()?;
        let (length, hashes) = front.split_first_chunk()?;
        let (head_hash, body_hash) = hashes.split_at(blake3::OUT_LEN);

        let length = u64::from_le_bytes(*length).min(file.metadata().ok()?.len());
        let mut head = vec![0; length as usize];
        file.read_exact(&mut head).ok()?;
        if hash_of(&[key.as_bytes(), body_hash, &head]) != *head_hash {
            return None;
        }
        Some((postcard::from_bytes(&head).ok()?, Hash::from_slice(body_hash).ok()?, file))
    }

    fn use_path(&self, folder: &Path, key: Hash) -> PathBuf {
        self.used.lock().expect("no panic under this lock").insert(key.to_string());
        folder.join(key.to_string())
    }
}

fn hash_of(parts: &[&[u8]]) -> Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache_in(folder: &tempfile::TempDir) -> Cache {
        Cache::open(Some(folder.path().to_owned())).unwrap()
    }

    #[test]
    fn a_change_to_any_byte_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (cache_in(&folder), key("test", &1));
        cache.store(key, &"head", &[b"bo", b"dy"]).unwrap();
        assert_eq!(cache.entry(key), Some(("head".to_owned(), b"body".to_vec())));

        let path = folder.path().join(key.to_string());
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x10;
            fs::write(&path, damaged).unwrap();
            assert_eq!(cache.entry::<String>(key), None, "byte {at}");
        }
    }

    #[test]
    fn pruning_drops_the_least_recently_used() {
        let folder = tempfile::tempdir().unwrap();
        for build in [0, 1, 2, 1, 3] {
            let (cache, key) = (cache_in(&folder), key("test", &build));
            if cache.head::<()>(key).is_none() {
                cache.store(key, &(), &[&[0; 1000]]).unwrap();
            }
            cache.prune_to(1500).unwrap();
        }
        let cache = cache_in(&folder);
        let kept: Vec<i32> =
            (0..4).filter(|build| cache.head::<()>(key("test", build)).is_some()).collect();
        assert_eq!(kept, [1, 3]);
    }
}
