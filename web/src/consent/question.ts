import type { Section } from "../shared/Explanation";
import { request } from "../shared/request";

export type Offer = { name: string; description: string; writes: boolean; sections: Section[]; withheld: string[] };

/** What an app asks for. Before the sign-in it has no profiles, and may not name the app. */
export type Question = {
  client?: string;
  client_host?: string;
  returns_to?: string;
  local: boolean;
  read_only: boolean;
  person?: string;
  profiles: Offer[];
  fault?: string;
  redirect?: string;
};

const url = `consent${location.search}`;

export function readQuestion(token: string): Promise<Question> {
  return request<Question>(url, token);
}

/** Leaves for the app by script, since the content security policy stops a form's redirect. */
export async function answer(token: string, allow: boolean, profile: string): Promise<void> {
  const { redirect } = await request<{ redirect: string }>(url, token, { allow, profile });
  location.replace(redirect);
}
