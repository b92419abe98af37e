//! What `docker run` and `docker exec` set up before the command starts.

use std::path::Path;

use crate::args::{Args, listed};
use crate::model::Shell;
use crate::model::value::base_name;

/// The flags that take a value.
pub(super) const FLAGS: &str = "-e -u -w -v -p -l -h -m --env --env-file --user --workdir --volume --publish --name \
    --network --net --entrypoint --platform --mount --label --hostname --memory --cpus --index --restart --pull \
    --add-host --cap-add --device --gpus --volumes-from --security-opt --shm-size --tmpfs --ulimit";

/// Images that start the tool that they are named after.
const TOOL_IMAGES: &str = "terraform terragrunt opentofu git";

/// Sets the container's variables and folder, and returns its entry point. `own_words` end with the image.
pub(super) fn enter(shell: &mut Shell, flags: &[Args], own_words: &[String]) -> Option<String> {
    let values = |list| flags.iter().flat_map(move |flags| flags.values(list));
    values("-e --env").for_each(|word| shell.assign(word, true));
    if let Some(folder) = values("-w --workdir").last() {
        let on_host = values("-v --volume").find_map(|volume| behind_volume(folder, volume));
        shell.change_folder(on_host.as_deref().unwrap_or(folder));
    }
    let image = own_words
        .last()
        .and_then(|image| base_name(image).split(':').next());
    values("--entrypoint")
        .last()
        .or(image.filter(|name| listed(TOOL_IMAGES, name)))
        .map(str::to_owned)
}

/// Where `folder` is on this machine, if `volume` (`host:container`) holds it.
fn behind_volume(folder: &str, volume: &str) -> Option<String> {
    let mut ends = volume.split(':');
    let (host, container) = (ends.next()?, ends.next()?);
    Some(format!(
        "{host}/{}",
        Path::new(folder).strip_prefix(container).ok()?.display()
    ))
}
