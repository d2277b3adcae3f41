import { Explanation, type Section } from "./Explanation";
import "./choice.css";

export type Offer = { name: string; description: string; writes: boolean; sections: Section[]; withheld: string[] };

export function profileName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function ProfileChoice({
  profile,
  chosen,
  onChoose,
}: {
  profile: Offer;
  chosen: boolean;
  onChoose: () => void;
}) {
  const withheld = { title: "Not open to you, so left out", lines: profile.withheld, names: true };
  return (
    <div class="choice">
      <label>
        <input type="radio" name="profile" value={profile.name} checked={chosen} onChange={onChoose} required />
        <span>
          {profileName(profile.name)}{" "}
          <span class={profile.writes ? "power writes" : "power"}>
            {profile.writes ? "Changes the shop" : "Only reads"}
          </span>
        </span>
        <span class="quiet">{profile.description}</span>
      </label>
      <details>
        <summary>What {profileName(profile.name)} can see and do</summary>
        <Explanation sections={profile.withheld.length > 0 ? [...profile.sections, withheld] : profile.sections} />
      </details>
    </div>
  );
}
