// Talking to the server. A refusal is thrown as an error with the server's own words.

export async function request(path, command) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch(`api/${path}`, command && post).catch(() => {
    throw new Error("The server does not answer. Is salle play still running?");
  });
  const answer = await response.json().catch(() => ({ error: "The server failed. Its terminal says why." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { isStale: response.status === 409 });
  return answer;
}

/** A click handler that ignores the second half of a double click, which would play twice. */
export function once(deed) {
  return (event) => {
    event.stopPropagation();
    if (event.detail < 2) deed();
  };
}
