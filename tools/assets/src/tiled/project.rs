//! The classes and enums of the `.tiled-project` that a file belongs to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::document::Element;
use crate::package::{entries, files_in};
use crate::{Error, Result, file};

const EXTENSION: &str = "tiled-project";

/// An enum of the project.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enum {
    /// Its name.
    pub name: String,
    /// The names of its values.
    pub values: Vec<String>,
    /// Whether a property may have several of them at once, as bits of a number.
    pub is_flags: bool,
}

struct Class {
    name: String,
    /// What may have it, such as `tile`; anything, if the file does not say.
    uses: Vec<String>,
    members: Vec<Element>,
}

#[derive(Default)]
pub(super) struct Project {
    classes: Vec<Class>,
    pub enums: Vec<Rc<Enum>>,
    pub files: Vec<PathBuf>,
}

impl Project {
    /// The project for the files in a folder, or an empty one.
    pub fn of(folder: &Path) -> Result<Project> {
        let mut project = Project::default();
        let Some(root) = find(folder)? else {
            return Ok(project);
        };
        project.files.push(root.file.to_path_buf());
        for declared in root.all("propertytype") {
            project.declare(declared)?;
        }
        // Until Tiled 1.9, the classes of objects and tiles had a file of their own.
        if let Some(path) = root.path("objectTypesFile").filter(|path| path.is_file()) {
            let types = Element::parse(&path, &file::read(&path)?)?;
            project.files.push(path);
            project.classes.extend(types.all("objecttype").map(|class| {
                Class {
                    name: class.get("name").unwrap_or_default().to_owned(),
                    uses: ["object", "tile"].map(String::from).into(),
                    members: (class.all("property").chain(class.properties()))
                        .cloned()
                        .collect(),
                }
            }));
        }
        Ok(project)
    }

    fn declare(&mut self, declared: &Element) -> Result<()> {
        let name = declared.get("name").unwrap_or_default().to_owned();
        let texts = |name| declared.all(name).map(|item| item.text.clone()).collect();
        if declared.get("type") == Some("class") {
            self.classes.push(Class {
                name,
                uses: texts("useAs"),
                members: declared.properties().cloned().collect(),
            });
        } else if let Some(other) = declared.get("type").filter(|&kind| kind != "enum") {
            return Err(declared.error(format!(
                "its type is {other:?}; make it \"class\" or \"enum\""
            )));
        } else if declared.child("values").is_some() {
            self.enums.push(Rc::new(Enum {
                name,
                values: texts("values"),
                is_flags: declared.get("valuesAsFlags") == Some("1"),
            }));
        }
        Ok(())
    }

    /// The members of a class, with their defaults, if it may be used as one of `uses`.
    pub fn members(&self, name: Option<&str>, uses: &[&str]) -> &[Element] {
        let is_usable = |class: &Class| {
            class.uses.is_empty() || class.uses.iter().any(|own| uses.contains(&own.as_str()))
        };
        let mut classes = self.classes.iter();
        let class = classes.find(|class| Some(class.name.as_str()) == name && is_usable(class));
        class.map_or(&[], |class| &class.members)
    }

    pub fn enum_named(&self, name: &str) -> Option<&Rc<Enum>> {
        self.enums.iter().find(|own| own.name == name)
    }
}

/// The nearest project that lists the folder, in it or above it, or one level down from there within
/// the package. Failing that, the nearest that lies in it or above it in the package.
fn find(folder: &Path) -> Result<Option<Element>> {
    let Ok(folder) = Path::new(".").join(folder).canonicalize() else {
        return Ok(None);
    };
    let package = (folder.ancestors()).find(|above| above.join("Cargo.toml").is_file());
    let read = |path: &PathBuf| Element::parse(path, &file::read(path)?);
    let lists_folder = |project: &Element| {
        let listed = |entry: &Element| project.file.with_file_name(&entry.text).canonicalize();
        (project.all("folders")).any(|entry| listed(entry).is_ok_and(|top| folder.starts_with(top)))
    };
    let mut unlisting = Vec::new();
    for above in folder.ancestors() {
        let is_in_package = package.is_some_and(|package| above.starts_with(package));
        let mut found = Vec::new();
        for path in projects_in(above) {
            match read(&path) {
                Ok(project) => found.push(project),
                Err(error) if is_in_package || above == folder => return Err(error),
                Err(_) => {}
            }
        }
        let (mut listing, others): (Vec<_>, Vec<_>) = found.into_iter().partition(lists_folder);
        if unlisting.is_empty() && (is_in_package || above == folder) {
            unlisting = others;
        }
        if listing.is_empty() && is_in_package {
            let beside = entries(above)
                .into_iter()
                .flat_map(|entry| projects_in(&entry));
            listing.extend(
                beside
                    .filter_map(|path| read(&path).ok())
                    .filter(lists_folder),
            );
        }
        if !listing.is_empty() {
            return only(listing);
        }
    }
    only(unlisting)
}

/// Projects that declare nothing cannot disagree with one that does.
fn only(mut projects: Vec<Element>) -> Result<Option<Element>> {
    let declares = |project: &Element| {
        project.child("propertytype").is_some() || project.get("objectTypesFile").is_some()
    };
    projects.sort_by_key(|project| !declares(project));
    match &projects[..] {
        [first, second, ..] if declares(second) => Err(Error::new(
            &first.file,
            format!(
                "this and {} are both Tiled projects for the same maps, so it is not clear whose classes count; remove one",
                second.file.display()
            ),
        )),
        _ => Ok(projects.into_iter().next()),
    }
}

/// The projects that the maps of the package in this folder may belong to: those in it, and above it.
pub fn projects_near(package: &Path) -> Vec<PathBuf> {
    let inside = files_in(&[package.to_owned()], &[EXTENSION]).unwrap_or_default();
    let above = package.ancestors().skip(1).flat_map(projects_in);
    inside.into_iter().chain(above).collect()
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = entries(folder);
    paths.retain(|path| file::has_extension(path, &[EXTENSION]));
    paths
}
