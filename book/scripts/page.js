// What every page of the book runs.
import { answerField } from "../../cfs_model/course/exercises/answer.js";
import { box } from "../../cfs_model/course/exercises/boxes/box.js";
import { setUpDrill } from "../../cfs_model/course/exercises/drills/drill.js";
import { review } from "../../cfs_model/course/exercises/incidents/review.js";
import { barsFigure } from "../../cfs_model/course/exercises/project/step.js";
import { host } from "./book_host.js";
import { setUpCells } from "./cells.js";
import { setUpExercise } from "./exercise.js";
import { setUpExperiment } from "./explore.js";
import { setUpDefinitions } from "./definitions.js";
import { landOnMatch } from "./landing.js";
import { setUpGuesses } from "./guesses.js";
import { setUpInstallLine } from "./install_line.js";
import { setUpLayout } from "./layout.js";
import { setUpPlace } from "./place.js";
import { setUpPresenting } from "./present.js";
import { setUpStep } from "./project.js";
import { unfoldForPrint } from "./print.js";
import { forEach } from "./site.js";
import { addWorkPanel } from "./work.js";

addEventListener("beforeprint", unfoldForPrint);
addEventListener("DOMContentLoaded", () => {
  setUpLayout();
  const article = document.querySelector("article.bd-article");
  const hasWork = article?.querySelector(
    "[data-frames], [data-problems], [data-box], [data-step], [data-review], .byline",
  );
  if (article && hasWork) addWorkPanel(article);
  forEach("data-frames", setUpExperiment);
  forEach("data-problems", (element, start) => setUpDrill(element, start, host));
  forEach("data-exercise", setUpExercise);
  forEach("data-answer", (element, start) => answerField(element, start, host));
  forEach("data-review", (element, start) => review(element, start, host));
  forEach("data-step", setUpStep);
  forEach("data-bars", (element, bars) => element.replaceChildren(barsFigure(bars)));
  forEach("data-box", (element, start) => box(element, start, host));
  forEach("data-install", setUpInstallLine);
  setUpCells();
  setUpGuesses();
  setUpDefinitions();
  landOnMatch();
  setUpPlace();
  setUpPresenting();
});
