import type { Offer } from "../shared/ProfileChoice";
import { request } from "../shared/request";

/** What an app asks for. Before the sign-in it has no profiles, and may not name the app. */
export type Question = {
  client?: string;
  client_host?: string;
  returns_to?: string;
  local: boolean;
  read_only: boolean;
  account?: string;
  shop?: string;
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
