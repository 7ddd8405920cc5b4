import { createHash } from 'node:crypto';
import { shellQuote } from '../../kube/shell-quote.ts';

/** Only `html` makes these, and it escapes all else. */
interface Markup {
  markup: string;
}

function html(parts: TemplateStringsArray, ...values: (string | Markup | Markup[])[]): Markup {
  const written = values.map((value) =>
    typeof value === 'string'
      ? value.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
      : [value].flat().reduce((text, { markup }) => text + markup, ''),
  );
  return { markup: String.raw({ raw: parts }, ...written) };
}

const style = `
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
main { max-width: 30rem; margin: 12vh auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem }
ul { padding: 0; list-style: none }
label, input, button, li a, pre { display: block; box-sizing: border-box; width: 100%; margin: 0.5rem 0 }
input, button, li a, pre { padding: 0.6rem; border: 1px solid GrayText; border-radius: 0.3rem }
input, button { font: inherit }
button { margin-top: 1.5rem }
pre { white-space: pre-wrap }
[role=alert] { padding-left: 0.8rem; border-left: 0.25rem solid #c9302c }
`;

export const pageHeaders = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': [
    "default-src 'none'",
    `style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
};

function document(title: string, content: Markup): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title}</title>
      ${{ markup: `<style>${style}</style>` }}
      <main>
        <h1>${title}</h1>
        ${content}
      </main>
    </html>`.markup;
}

export function errorPage(message: string): string {
  return document('Cannot log in', html`<p role="alert">${message}</p>`);
}

export function choicePage(choices: { name: string; href: string }[]): string {
  const items = choices.map(({ name, href }) => html`<li><a href="${href}">${name}</a></li>`);
  return document(
    'Log in with',
    html`<ul>
      ${items}
    </ul>`,
  );
}

/** The form posts to the page's own URL, which holds the authorisation request. */
export function passwordPage(provider: string, username = '', problem = ''): string {
  return document(
    `Log in with ${provider}`,
    html`${problem ? html`<p role="alert">${problem}</p>` : ''}
      <form method="post">
        <label for="username">User name</label>
        <input
          id="username"
          name="username"
          value="${username}"
          autocomplete="username"
          autocapitalize="none"
          required
          autofocus
        />
        <label for="password">Password</label>
        <input id="password" name="password" type="password" autocomplete="current-password" required />
        <button>Log in</button>
      </form>`,
  );
}

export function tokenPage(user: string, token: string, expires: Date, server: string): string {
  const command = `kubectl --server=${shellQuote(server)} --token=${shellQuote(token)} auth whoami`;
  return document(
    `Logged in as ${user}`,
    html`<p>This token is valid until ${expires.toUTCString()}. Keep it as you would a password.</p>
      <pre id="token">${token}</pre>
      <p>Try it with:</p>
      <pre id="command">${command}</pre>`,
  );
}
