package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

type discord struct{}

// The types of Discord's components.
const (
	actionRow = iota + 1
	button
	stringSelect
	textInput
)

func (discord) parse(raw []byte) (e event, err error) {
	var gateway struct {
		D struct {
			ID, Content string
			ChannelID   string `json:"channel_id"`
			Author      struct{ Bot bool }
			Member      struct{ User struct{ ID string } }
			User        struct{ ID string }
			Data        struct {
				CustomID   string `json:"custom_id"`
				Values     []string
				Components []struct{ Components []struct{ Value string } }
			}
		}
	}
	if err := json.Unmarshal(raw, &gateway); err != nil || gateway.D.Author.Bot {
		return e, err
	}
	d := gateway.D
	e = event{id: d.ID, user: cmp.Or(d.Member.User.ID, d.User.ID), channel: d.ChannelID, message: d.Content,
		button: d.Data.CustomID, value: strings.Join(d.Data.Values, "")}
	for _, row := range d.Data.Components {
		for _, field := range row.Components {
			e.value = field.Value
		}
	}
	return e, nil
}

func (discord) post(channel, text string, actions []action) object {
	rows, buttons := []object{}, []object{}
	for _, a := range actions {
		if a.Input != "choice" {
			style := map[string]int{"primary": 1, "secondary": 2, "danger": 4}[a.Style]
			buttons = append(buttons, object{"type": button, "custom_id": a.key(), "label": a.Label, "style": style})
			continue
		}
		var options []object
		for _, o := range a.Options {
			options = append(options, object{"label": o.Label, "value": o.Value})
		}
		menu := object{"type": stringSelect, "custom_id": a.key(), "placeholder": a.Label, "options": options}
		rows = append(rows, object{"type": actionRow, "components": []object{menu}})
	}
	for five := range slices.Chunk(buttons, 5) {
		rows = append(rows, object{"type": actionRow, "components": five})
	}
	return object{"call": "create_message",
		"channel_id": channel, "content": text, "components": rows, "allowed_mentions": object{"parse": []string{}}}
}

func (discord) ask(_ []byte, key, question string) object {
	label := []rune(question)
	field := object{"type": textInput, "custom_id": "text",
		"style": 2, "label": string(label[:min(len(label), 45)]), "placeholder": question}
	return object{"call": "show_modal", "custom_id": key, "title": "omh",
		"components": []object{{"type": actionRow, "components": []object{field}}}}
}
