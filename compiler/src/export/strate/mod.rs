//! A strate for people and for other tools. Its pictures are traced straight from the field.

mod camera;
mod film;
mod lights;
mod maps;
mod march;
mod model;
mod paint;
mod scene;
mod sheet;

use anyhow::Result;
use seasonc_runtime::strate::Strate;

use self::camera::Camera;
use self::scene::Scene;
pub use self::sheet::sheet;
use super::Folder;
use super::draw::Canvas;

/// Writes `strate.png`, `strate.glb` and `plan.json`.
pub fn write(strate: &Strate, folder: &Folder) -> Result<()> {
    folder.write("plan.json", &serde_json::to_vec_pretty(strate.plan())?)?;
    folder.write("strate.glb", &model::glb(strate)?)?;
    folder.write("strate.png", &sheet(strate).png())
}

/// The lit view alone, from the most telling place beside the route.
pub fn view(strate: &Strate, width: u32, height: u32) -> Canvas {
    let scene = Scene::new(strate);
    Camera::best(&scene).shoot(&scene, width, height)
}

/// The planned square from above, without its roof and with its route, `side` pixels wide.
pub fn plan(strate: &Strate, side: u32) -> Canvas {
    maps::plan(&Scene::new(strate), side)
}
