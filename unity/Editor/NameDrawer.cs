using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Talus.Unity.Editor
{
    /// <summary>
    /// Offers presets or channels by name. A name that is no longer there is shown as missing, and kept.
    /// </summary>
    [CustomPropertyDrawer(typeof(PresetNameAttribute)), CustomPropertyDrawer(typeof(ChannelNameAttribute))]
    internal sealed class NameDrawer : PropertyDrawer
    {
        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label)
        {
            var owner = property.serializedObject.targetObject;
            var catalog = CollisionCatalog.For(owner as Component);
            var known = attribute is PresetNameAttribute ? catalog.Presets.Select(preset => preset.Name)
                : catalog.Channels.Select(entry => entry.Name);
            var names = known.Prepend("").ToList();
            if (attribute is PresetNameAttribute && owner is TalusBody) names.Add(CustomCollision.PresetName);
            var shown = names.ConvertAll(name => new GUIContent(name.Length == 0 ? "Default" : name));
            var current =
                names.FindIndex(name => string.Equals(name, property.stringValue, StringComparison.OrdinalIgnoreCase));
            if (current < 0)
            {
                current = names.Count;
                names.Add(property.stringValue);
                shown.Add(new GUIContent($"{property.stringValue} (missing)"));
            }
            // An imported layer is named Default too, and a menu shows only one of two equal entries.
            if (names.Contains("Default")) shown[0] = new GUIContent("(Default)");

            label = EditorGUI.BeginProperty(position, label, property);
            EditorGUI.BeginChangeCheck();
            var chosen = EditorGUI.Popup(position, label, current, shown.ToArray());
            if (EditorGUI.EndChangeCheck()) property.stringValue = names[chosen];
            EditorGUI.EndProperty();
        }
    }
}
