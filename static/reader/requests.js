// A redirect means the sign-in page, so it is a failure like any other.
export async function fetchOk(url, options) {
  const response = await fetch(url, { redirect: "error", ...options });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}
