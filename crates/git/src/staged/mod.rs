//! What the next commit would change, as blobs. Patch text can hide content; a blob cannot.

mod in_process;
mod plumbing;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hookward_base::Environment;

use crate::{BlobReader, Git, GitError, ObjectId};

/// A file whose staged content is in none of the commit's parents at that path.
#[derive(Debug, PartialEq)]
pub struct Change {
    /// Relative to the top of the work tree.
    pub path: PathBuf,
    pub blob: ObjectId,
    pub is_symlink: bool,
    /// What each parent has as a regular file at this path.
    pub previous: Vec<ObjectId>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub changed: Vec<Change>,
    /// The files that the commit deletes, among them the old names of moved ones.
    pub deleted: Vec<(PathBuf, ObjectId)>,
}

/// The repository and index that the calling git means, or those of the working directory.
pub struct Staged {
    root: PathBuf,
    repository: Option<gix::Repository>,
    stream: BlobReader,
}

impl Staged {
    /// Git itself stands in wherever gix cannot answer: reftable, merges, changed sparse folders.
    pub fn read(env: &Environment) -> Result<(Self, Changes), GitError> {
        let git = Git::inherited(env);
        let (root, repository, changes) = match in_process::read(env) {
            Some((root, repository, changes)) => (root, Some(repository), changes),
            None => (plumbing::root(&git)?, None, plumbing::changes(&git, env)?),
        };
        Ok((
            Self {
                root,
                repository,
                stream: BlobReader::new(git),
            },
            changes,
        ))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Hands a blob's content to `consume`. `None` if this clone lacks it, as a partial one may.
    pub fn blob<T>(
        &mut self,
        id: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        if let Some(blob) = self
            .repository
            .as_ref()
            .and_then(|repository| small_blob(repository, id))
        {
            return consume(&mut blob.data.as_slice()).map(Some);
        }
        self.stream.read(id, consume)
    }
}

fn small_blob<'a>(repository: &'a gix::Repository, id: &str) -> Option<gix::Object<'a>> {
    repository
        .find_object(gix::ObjectId::from_hex(id.as_bytes()).ok()?)
        .ok()
}
