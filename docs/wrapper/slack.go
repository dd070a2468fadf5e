package main

import "encoding/json"

type slack struct{}

type slackPayload struct {
	TriggerID string `json:"trigger_id"`
	User      struct{ ID string }
	Event     struct {
		Text, Channel string
		BotID         string `json:"bot_id"`
	}
	Actions []struct {
		ActionID string                 `json:"action_id"`
		Selected struct{ Value string } `json:"selected_option"`
	}
	View struct {
		Button string `json:"private_metadata"`
		State  struct {
			Values map[string]map[string]struct{ Value string }
		}
	}
}

func plain(text string) object { return object{"type": "plain_text", "text": text} }

func (slack) parse(raw []byte) (e event, err error) {
	var p slackPayload
	if err := json.Unmarshal(raw, &p); err != nil || p.Event.BotID != "" {
		return e, err
	}
	e = event{id: p.TriggerID, user: p.User.ID, channel: p.Event.Channel, message: p.Event.Text, button: p.View.Button,
		value: p.View.State.Values["answer"]["text"].Value}
	for _, a := range p.Actions {
		e.button, e.value = a.ActionID, a.Selected.Value
	}
	return e, nil
}

func (slack) post(channel, text string, actions []action) object {
	blocks := []object{{"type": "section", "text": object{"type": "mrkdwn", "text": text, "verbatim": true}}}
	var elements []object
	for _, a := range actions {
		element := object{"type": "button", "action_id": a.key(), "text": plain(a.Label)}
		if a.Input == "choice" {
			var options []object
			for _, o := range a.Options {
				options = append(options, object{"text": plain(o.Label), "value": o.Value})
			}
			element = object{"type": "static_select",
				"action_id": a.key(), "placeholder": plain(a.Label), "options": options}
		} else if a.Style != "secondary" {
			element["style"] = a.Style
		}
		elements = append(elements, element)
	}
	if len(elements) > 0 {
		blocks = append(blocks, object{"type": "actions", "elements": elements})
	}
	return object{"call": "chat.postMessage", "channel": channel, "text": text, "blocks": blocks}
}

func (slack) ask(raw []byte, key, question string) object {
	var p slackPayload
	_ = json.Unmarshal(raw, &p) // parse has read it
	field := object{"type": "input", "block_id": "answer",
		"label": plain(question), "element": object{"type": "plain_text_input", "action_id": "text"}}
	view := object{"type": "modal",
		"private_metadata": key, "title": plain("omh"), "submit": plain("OK"), "blocks": []object{field}}
	return object{"call": "views.open", "trigger_id": p.TriggerID, "view": view}
}
