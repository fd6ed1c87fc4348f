// How rock, water and the route are lit. The season has z up.

export const VERTEX = `#version 300 es
uniform vec3 eye;
uniform mat3 axes;
uniform vec2 lens;
uniform vec4 materials[32];
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vector;
layout(location = 2) in float last;
out vec3 place;
out vec3 facing;
out float depth;
out vec4 own;

void main() {
  place = position;
  facing = vector;
  depth = last;
  // Blended across a triangle, a border between two materials does not show the triangle's edges.
  own = materials[clamp(int(last), 0, 31)];
  vec3 seen = (position - eye) * axes;
  gl_Position = vec4(seen.xy * lens, seen.z - 0.2, seen.z);
}`;

export const FRAGMENT = `#version 300 es
precision highp float;
uniform vec3 eye;
uniform int kind;
uniform vec3 ambient, haze, water, lamp;
uniform float daylight, far, time;
in vec3 place;
in vec3 facing;
in float depth;
in vec4 own;
out vec4 colour;

float hash(vec3 cell) {
  cell = fract(cell * 0.1031);
  cell += dot(cell, cell.zyx + 31.32);
  return fract((cell.x + cell.y) * cell.z);
}

float noise(vec3 at) {
  vec3 cell = floor(at), share = smoothstep(0.0, 1.0, at - cell);
  vec2 step = vec2(0.0, 1.0);
  vec4 low = vec4(hash(cell), hash(cell + step.yxx), hash(cell + step.xyx), hash(cell + step.yyx));
  vec4 high = vec4(hash(cell + step.xxy), hash(cell + step.yxy), hash(cell + step.xyy), hash(cell + step.yyy));
  vec4 both = mix(low, high, share.z);
  return mix(mix(both.x, both.y, share.x), mix(both.z, both.w, share.x), share.y);
}

void main() {
  float away = distance(eye, place), alpha = 1.0;
  vec3 back = (eye - place) / away, light;
  // The lamp is carried above the eye, so that slopes show their shape.
  vec3 toLamp = normalize(eye + vec3(0.0, 0.0, 0.9) - place);
  vec3 carried = mix(lamp, vec3(1.0), 0.45) * (1.0 - daylight) * 2.2 / (1.0 + 0.06 * away + 0.003 * away * away);
  if (kind == 0) {
    vec3 normal = normalize(facing);
    float grain = mix(noise(place * vec3(0.5, 0.5, 1.6)), noise(place * 5.0), 0.4 / (1.0 + 0.05 * away));
    float sun = max(dot(normal, normalize(vec3(-0.5, 0.35, 0.65))), 0.0);
    vec3 fill = (ambient * 0.9 + 0.05) * (0.7 + 0.3 * normal.z + 0.12 * normal.x);
    vec3 lit = fill + carried * (0.12 + 0.88 * max(dot(normal, toLamp), 0.0)) + daylight * vec3(1.5, 1.38, 1.15) * sun;
    light = own.rgb * (0.62 + 0.76 * grain) * (lit + 1.5 * own.a);
  } else if (kind == 1) {
    float ripple = noise(vec3((place.xy - facing.xy * time) * 1.6, time * 0.6));
    float glance = pow(1.0 - abs(back.z), 3.0);
    light = mix(water * (0.35 + 0.4 * carried + daylight), haze + 0.1, 0.55 * glance) * (0.85 + 0.3 * ripple);
    alpha = clamp(0.35 + 0.2 * depth + 0.4 * glance, 0.0, 0.92);
  } else {
    light = vec3(2.0, 0.9, 0.12);
    alpha = 0.85 * smoothstep(0.35, 0.45, fract(depth * 0.8 - time * 0.5));
  }
  light = mix(light, haze, max(1.0 - exp(-1.4 * away / far), smoothstep(0.8 * far, far, away)));
  colour = vec4(pow(1.0 - exp(-1.5 * light), vec3(0.4545)), alpha);
}`;
