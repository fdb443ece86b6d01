import { at, get } from "../core/api.js";
import { profilePage } from "../parts/profile.js";
import { section } from "../parts/sections.js";
import { ranking } from "../parts/terms.js";

export async function draw({ id, atlas }) {
  const path = at`/authors/${id}`;
  const profile = await get(path);
  const more = [
    section("Co-authors", ranking("author", profile.coauthors)),
    section("Venues", ranking("venue", profile.venues)),
  ];
  return profilePage({ kind: "author", profile, path, atlas, more });
}
