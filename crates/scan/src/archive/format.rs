//! Knows a format by its first bytes, since a name can say anything.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const TAR_MAGIC_OFFSET: usize = 257;
/// Twice what `xz -9` needs.
const MAX_XZ_MEMORY_KIB: u32 = 128 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Compressed(Compression),
    Tar,
    /// Also jar, wheel, Office Open XML and OpenDocument.
    Zip,
    /// A script of this length with a zip file behind it: `.pyz`, `.pex` or a jar that runs itself.
    ScriptAndZip(usize),
    Sqlite,
    /// Binary, with its text stored as it is: `.doc`, `.xls`, `.ppt` and SQLite's write-ahead log.
    PlainStrings,
}

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Format {
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x1f, 0x8b, 8, ..] => Self::Compressed(Compression::Gzip),
            [b'B', b'Z', b'h', _, rest @ ..] if rest.starts_with(b"1AY&SY") => {
                Self::Compressed(Compression::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Compressed(Compression::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::Compressed(Compression::Zstd)
            }
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] | [0x37, 0x7f, 0x06, 0x82 | 0x83, ..] => {
                Self::PlainStrings
            }
            [b'#', b'!', ..] if zip_after_text(start).is_some() => {
                Self::ScriptAndZip(zip_after_text(start)?)
            }
            _ if start.starts_with(b"SQLite format 3\0") => Self::Sqlite,
            _ if matches!(
                start.get(TAR_MAGIC_OFFSET..)?.first_chunk()?,
                b"ustar\x0000" | b"ustar  \0"
            ) =>
            {
                Self::Tar
            }
            _ => return None,
        })
    }
}

/// Where a zip file starts that only text comes before. Its first header holds a NUL, which text does not.
fn zip_after_text(start: &[u8]) -> Option<usize> {
    let text = &start[..memchr::memchr(0, start)?];
    memchr::memmem::rfind(text, b"PK\x03\x04")
}

impl Compression {
    pub(super) fn decoder<'a>(self, input: impl Read + 'a) -> Box<dyn Read + 'a> {
        let input = BufReader::new(input);
        match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(
                input,
                true,
                MAX_XZ_MEMORY_KIB,
            )),
            Self::Zstd => Box::new(ZstdFrames {
                input,
                frame: FrameDecoder::new(),
            }),
        }
    }
}

/// The library's own reader stops after the first frame, and a file may have many.
struct ZstdFrames<R> {
    input: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            let step = if !self.frame.is_finished() {
                self.frame
                    .decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1))
                    .map(drop)
            } else if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.frame.reset(&mut self.input)
            };
            match step {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(
                        &mut self.input.by_ref().take(length.into()),
                        &mut io::sink(),
                    )?;
                }
                other => other.map_err(io::Error::other)?,
            }
        }
        self.frame.read(output)
    }
}
