import { ask, send } from "../link/client";
import type { Asking, Card, PresentOption } from "../link/types";
import { Button } from "../parts/Button";
import { Icon } from "../parts/Icon";
import { answer, answering, changeReply, replyTo, turnToQuestion } from "../state/replies";
import { toggled } from "../state/stored";
import { join, t } from "../state/texts";
import { extend, ReplyField, Scrolling } from "./Card";
import { offerDenials } from "./more";

/** The card of some questions, which it asks one at a time. */
export function Question({ asking, card }: { asking: Asking; card: Card }) {
  const { answers, ticked, text } = replyTo(asking);
  const question = card.Questions[answers.length];
  if (!question) return null;
  const locked = answering.value[asking.ID] !== undefined;
  const give = (given: string) => {
    const all = [...answers, given];
    if (all.length === card.Questions.length) {
      void answer(asking, t("composer.toAnswer"), "words", () => send("answer", { request: asking.ID, answers: all }));
      return;
    }
    turnToQuestion(asking, all);
    extend(asking);
  };
  const pick = (option: PresentOption, index: number) => {
    changeReply(asking, { ticked: question.Several ? toggled(ticked, index) : [index] });
    // With words of the user's own in the field, the option waits for Send and goes with them.
    if (!question.Several && !text.trim()) give(option.Value);
  };
  const submit = async () => {
    const given = await ask("answer", { Question: question, Ticked: ticked, Typed: text });
    if (given) give(given);
  };
  const place =
    card.Questions.length > 1 && t("card.questionPlace", { N: answers.length + 1, Total: card.Questions.length });
  const remark = join(place, question.Several && t("card.pickSeveral"));
  return (
    <>
      <Scrolling key={answers.length} hint={t("card.optionsScroll", { N: question.Options.length })}>
        <h2 class="asked">{question.Text}</h2>
        {remark && <small>{remark}</small>}
        {question.Options.map((option, index) => (
          <Button
            key={index}
            look="tile option"
            pressed={ticked.includes(index)}
            disabled={locked}
            onTap={() => pick(option, index)}
          >
            {question.Several && <Icon shape={ticked.includes(index) ? "ticked" : "box"} />}
            <span class="stack grow">
              <span>{option.Label}</span>
              {option.Description && <small>{option.Description}</small>}
            </span>
          </Button>
        ))}
      </Scrolling>
      <div class="entry">
        <Button icon="dots" label={t("phone.more")} disabled={locked} onTap={() => offerDenials(asking, card)} />
        {answers.length > 0 && (
          <Button
            icon="left"
            label={t("web.previousQuestion")}
            disabled={locked}
            onTap={() => turnToQuestion(asking, answers.slice(0, -1))}
          />
        )}
        {question.FreeText ? <ReplyField asking={asking} label={t("card.answerHint")} /> : <span class="grow" />}
        {(question.FreeText || question.Several) && (
          <Button
            key={answers.length}
            look="primary"
            icon="send"
            label={t("card.send")}
            busy={locked}
            disabled={ticked.length === 0 && !text.trim()}
            onTap={submit}
          />
        )}
      </div>
    </>
  );
}
