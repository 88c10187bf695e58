//! Remembers what each object was compiled from, so that an edit costs only the objects that it affects.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::fs::{Digest, TreePath, write_if_changed};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    objects: BTreeMap<TreePath, Digest>,
}

pub struct Record {
    root: PathBuf,
    file: PathBuf,
    stored: Stored,
}

impl Record {
    /// The record of one kind of object in a tree. A damaged one is empty, so all is compiled again.
    pub fn load(root: &Path, kind: &str) -> Self {
        let file = TreePath::own(&format!("{kind}.json")).under(root);
        let stored = fs::read(&file).ok().and_then(|json| serde_json::from_slice::<Stored>(&json).ok());
        let objects = stored.filter(|stored| stored.format == FORMAT).unwrap_or_default().objects;
        Self { root: root.to_owned(), file, stored: Stored { format: FORMAT, objects } }
    }

    /// Removes the objects that are out of date, and those whose source is gone.
    pub fn keep_only(&mut self, wanted: &BTreeMap<&TreePath, Digest>) -> Result<()> {
        self.stored.objects.retain(|name, recipe| {
            let path = name.under(&self.root);
            let is_current = wanted.get(name) == Some(recipe) && path.is_file();
            if !is_current {
                let _ = fs::remove_file(path);
            }
            is_current
        });
        self.save()
    }

    pub fn has(&self, object: &TreePath) -> bool {
        self.stored.objects.contains_key(object)
    }

    pub fn add(&mut self, object: TreePath, recipe: Digest) -> Result<()> {
        self.stored.objects.insert(object, recipe);
        self.save()
    }

    fn save(&self) -> Result<()> {
        write_if_changed(&self.file, &serde_json::to_vec(&self.stored).unwrap_or_default()).map(drop)
    }
}
