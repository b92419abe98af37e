//! Reads objects in this process, and through `git cat-file` where that fails or the object is large.

use std::cell::OnceCell;
use std::io::{self, Read};
use std::sync::Arc;

use gix::bstr::ByteSlice;
use gix::objs::Find;
pub use gix::objs::Kind;
use gix::zlib::Inflate;

use super::{Id, Recent, Repository, utc_date};
use crate::BlobReader;

/// In this process, an object is held whole in memory.
pub(super) const MAX_IN_PROCESS_BYTES: usize = 8 << 20;
const TREE_CACHE_BYTES: usize = 256 << 10;
/// Roughly what a cache spends on an entry besides its content.
pub(super) const ENTRY_BYTES: usize = 128;

pub(super) type Content = Arc<Vec<u8>>;

#[derive(Debug, thiserror::Error)]
pub enum ObjectError {
    #[error("the object {0} is not in this clone")]
    Missing(Id),
    #[error("the object {0} is damaged")]
    Damaged(Id),
    #[error("the object {0} cannot be read: {1}")]
    Unreadable(Id, #[source] io::Error),
}

/// A commit or an annotated tag.
pub struct Message {
    content: Content,
    /// A commit's tree, or what a tag names.
    pub target: (Id, Kind),
}

impl Message {
    pub fn text(&self) -> &[u8] {
        self.content
            .split_once_str("\n\n")
            .map_or(&[], |(_, text)| text)
    }

    /// The name, the address and the date in UTC.
    pub fn author(&self) -> [String; 3] {
        let line = header(&self.content, "author ").or_else(|| header(&self.content, "tagger "));
        let line = line.unwrap_or_default().to_str_lossy();
        let (name, rest) = line.split_once('<').unwrap_or((&line, ""));
        let (address, time) = rest.rsplit_once('>').unwrap_or((rest, ""));
        [
            name.trim().to_owned(),
            address.to_owned(),
            utc_date(time.split_whitespace().next().unwrap_or_default()),
        ]
    }
}

fn header<'a>(content: &'a [u8], name: &str) -> Option<&'a [u8]> {
    content
        .lines()
        .take_while(|line| !line.is_empty())
        .find_map(|line| line.strip_prefix(name.as_bytes()))
}

/// One thread's reader.
pub struct Objects<'a> {
    pub(super) repository: &'a Repository,
    inflate: Inflate,
    /// For loose objects, and those that are borrowed from another repository.
    store: OnceCell<Option<gix::odb::Handle>>,
    stream: BlobReader,
    /// Trees and commits, most of which are read once as a child and once as a parent.
    recent: Recent<Id, Content>,
}

impl<'a> Objects<'a> {
    pub(super) fn open(repository: &'a Repository) -> Self {
        Self {
            repository,
            inflate: Inflate::default(),
            store: OnceCell::new(),
            stream: BlobReader::new(repository.git.clone()),
            recent: Recent::new(TREE_CACHE_BYTES),
        }
    }

    pub fn message(&mut self, id: Id) -> Result<Message, ObjectError> {
        let content = self.whole(id)?;
        let target = match header(&content, "tree ") {
            Some(tree) => Id::from_hex(tree).ok().zip(Some(Kind::Tree)),
            None => header(&content, "object ")
                .and_then(|object| Id::from_hex(object).ok())
                .zip(header(&content, "type ").and_then(|kind| Kind::from_bytes(kind).ok())),
        };
        Ok(Message {
            target: target.ok_or(ObjectError::Damaged(id))?,
            content,
        })
    }

    /// Hands the object's content to `consume`.
    pub fn read<T>(
        &mut self,
        id: Id,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, ObjectError> {
        match self.in_process(id) {
            Some(content) => {
                consume(&mut content.as_slice()).map_err(|error| ObjectError::Unreadable(id, error))
            }
            None => self.read_from_git(id, consume),
        }
    }

    pub fn tree_of(&mut self, commit: Id) -> Result<Id, ObjectError> {
        Ok(self.message(commit)?.target.0)
    }

    /// `None` for an object that only git can read.
    pub fn in_process(&mut self, id: Id) -> Option<Content> {
        let Repository {
            objects,
            hash,
            packs,
            ..
        } = self.repository;
        packs.read(id, &mut self.inflate).or_else(|| {
            let store = self.store.get_or_init(|| {
                let options = gix::odb::store::init::Options {
                    alloc_limit_bytes: Some(MAX_IN_PROCESS_BYTES),
                    ..Default::default()
                };
                gix::odb::at_opts(objects, *hash, None, options).ok()
            });
            let mut content = Vec::new();
            store.as_ref()?.try_find(&id, &mut content).ok()??;
            Some(Arc::new(content))
        })
    }

    pub(super) fn whole(&mut self, id: Id) -> Result<Content, ObjectError> {
        if let Some(content) = self.recent.get(&id) {
            return Ok(Arc::clone(content));
        }
        let content = match self.in_process(id) {
            Some(content) => content,
            None => self.read_from_git(id, |content| {
                let mut whole = Vec::new();
                content.read_to_end(&mut whole).map(|_| Arc::new(whole))
            })?,
        };
        self.recent
            .insert(id, Arc::clone(&content), content.len() + ENTRY_BYTES);
        Ok(content)
    }

    fn read_from_git<T>(
        &mut self,
        id: Id,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, ObjectError> {
        let result = self
            .stream
            .read(&id.to_string(), consume)
            .map_err(|error| ObjectError::Unreadable(id, error))?;
        result.ok_or(ObjectError::Missing(id))
    }
}
