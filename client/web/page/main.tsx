import { render } from "preact";

render(<h1>mocapd</h1>, document.getElementById("page") ?? document.body);
