//! Meshes as binary glTF.

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Triangles in metres, with z up, which turn anticlockwise when seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    /// Of unit length, for each position. Without them a viewer shades each triangle flat.
    pub normals: Vec<[f32; 3]>,
    /// Linear red, green and blue for each position, or none.
    pub colours: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

/// What a mesh is made of.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// Linear red, green, blue and opacity, by which the mesh's own colours are multiplied.
    pub colour: [f32; 4],
    pub roughness: f32,
}

impl Material {
    pub const GROUND: Self = Self { colour: [1.0; 4], roughness: 0.95 };
    pub const WATER: Self = Self { colour: [0.03, 0.16, 0.36, 0.85], roughness: 0.2 };
}

/// A scene of named meshes.
#[derive(Default)]
pub struct Glb {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

/// glTF has y up.
fn turned(vectors: &[[f32; 3]]) -> Vec<[f32; 3]> {
    vectors.iter().map(|&[x, y, z]| [x, z, 0.0 - y]).collect()
}

/// A colour of a picture, as light.
pub fn linear(colour: [u8; 3]) -> [f32; 3] {
    colour.map(|channel| libm::powf(f32::from(channel) / 255.0, 2.2))
}

impl Glb {
    /// Adds a mesh, unless it is empty, which glTF does not allow.
    pub fn add(&mut self, name: &str, mesh: &Mesh, material: Material) {
        if mesh.indices.is_empty() {
            return;
        }
        let positions = turned(&mesh.positions);
        let mut attributes = json!({ "POSITION": self.vectors(&positions) });
        let bound = |pick: fn(f32, f32) -> f32| {
            json!(
                [0, 1, 2].map(|axis| positions.iter().map(|position| position[axis]).reduce(pick))
            )
        };
        let accessor = self.accessors.len() - 1;
        self.accessors[accessor]["min"] = bound(f32::min);
        self.accessors[accessor]["max"] = bound(f32::max);
        for (key, vectors) in [("NORMAL", &turned(&mesh.normals)), ("COLOR_0", &mesh.colours)] {
            if !vectors.is_empty() {
                attributes[key] = self.vectors(vectors).into();
            }
        }
        let indices = self.accessor(
            &mesh.indices,
            json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": mesh.indices.len() }),
            INDICES,
        );

        let Material { colour, roughness } = material;
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": self.materials.len() });
        self.nodes.push(json!({ "name": name, "mesh": self.meshes.len() }));
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        self.materials.push(json!({
            "name": name,
            "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" },
            "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": roughness },
        }));
    }

    fn vectors(&mut self, vectors: &[[f32; 3]]) -> usize {
        self.accessor(
            bytemuck::cast_slice(vectors),
            json!({ "componentType": FLOAT, "type": "VEC3", "count": vectors.len() }),
            VERTICES,
        )
    }

    fn accessor(&mut self, words: &[u32], mut accessor: Value, target: u32) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": 4 * words.len(), "target": target }));
        self.buffer.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// The bytes of a `.glb` file.
    pub fn bytes(self) -> Vec<u8> {
        let mut root = json!({ "asset": { "version": "2.0", "generator": "seasonc" } });
        if !self.nodes.is_empty() {
            root = json!({
                "asset": root["asset"],
                "scene": 0,
                "scenes": [{ "nodes": Vec::from_iter(0..self.nodes.len()) }],
                "nodes": self.nodes,
                "meshes": self.meshes,
                "materials": self.materials,
                "accessors": self.accessors,
                "bufferViews": self.views,
                "buffers": [{ "byteLength": self.buffer.len() }],
            });
        }
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", text), (b"BIN\0", self.buffer)];
        let chunks = || chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length: usize = 12 + chunks().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();

        let mut file = [*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].concat();
        for (kind, bytes) in chunks() {
            file.extend((bytes.len() as u32).to_le_bytes().iter().chain(*kind));
            file.extend_from_slice(bytes);
        }
        file
    }
}
