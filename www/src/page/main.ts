/** Joins the parts of the page. */
import { setUpCorrectionsDialog } from "./corrections/dialog";
import { Notebook } from "./corrections/notebook";
import { setUpFiles } from "./input/files";
import { setUpPasteBox } from "./input/paste-box";
import { setUpCard } from "./model/card";
import { ModelPicker } from "./model/picker";
import { setUpOffline } from "./offline/register";
import { Queue } from "./queue/queue";
import { setUpResults } from "./results/results";
import type { Source } from "./source";

const notebook = new Notebook();
const picker = new ModelPicker((model) => notebook.open(model.classifier));
const queue = new Queue(picker, notebook);
const label = (source: Source): void => queue.open(source);

setUpPasteBox(picker, label);
setUpFiles(picker, label);
setUpCard(picker);
setUpResults(queue, notebook);
setUpCorrectionsDialog(picker, notebook);
setUpOffline(picker);
queue.changed.on(() => picker.showState());
picker.resumeLastVisit();
