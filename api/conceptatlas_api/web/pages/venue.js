import { at, get } from "../core/api.js";
import { profilePage } from "../parts/profile.js";
import { section } from "../parts/sections.js";
import { ranking } from "../parts/terms.js";

export async function draw({ id, atlas }) {
  const path = at`/venues/${id}`;
  const profile = await get(path);
  const more = section("Authors", ranking("author", profile.authors));
  return profilePage({ kind: "venue", profile, path, atlas, more });
}
