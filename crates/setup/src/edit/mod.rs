//! Pure edits to the text of other people's files. Whatever is not ours stays byte for byte.

pub(crate) mod block;
pub(crate) mod json;
