package server

import (
	"cmp"
	"reflect"
	"strings"
)

// schema is the part of JSON Schema that every client accepts. The schemas that the SDK infers will not do: Gemini
// refuses a list as a type, and a closed object fails any call that carries an unknown argument.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
}

func inputSchema(arguments []argument) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, arg := range arguments {
		if arg.unlisted {
			continue
		}
		property := schemaOf(reflect.TypeOf(arg.into).Elem())
		if arg.single {
			property = property.Items
		}
		property.Description = arg.help
		cmp.Or(property.Items, property).Enum = arg.choices
		object.Properties[arg.name] = property
		if arg.missing != "" {
			object.Required = append(object.Required, arg.name)
		}
	}
	return object
}

// schemaOf describes the JSON form of a type. Every conversation pays for the schemas, so of a struct it lists only
// the fields that are always present.
func schemaOf(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &schema{Type: "integer"}
	case reflect.Float32, reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &schema{Type: "object"}
	}
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" && options == "" {
			object.Properties[name] = schemaOf(field.Type)
		}
	}
	return object
}
