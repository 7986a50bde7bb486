using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum MessageType { None = 0, Error = 3 }

    [AttributeUsage(AttributeTargets.Class)]
    public class CustomEditor : Attribute
    {
        public CustomEditor(Type inspectedType, bool editorForChildClasses = false) =>
            (Inspected, IsForChildren) = (inspectedType, editorForChildClasses);

        internal Type Inspected { get; }
        internal bool IsForChildren { get; }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class CanEditMultipleObjects : Attribute { }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class CustomPropertyDrawer : Attribute
    {
        public CustomPropertyDrawer(Type type) => Drawn = type;

        internal Type Drawn { get; }
    }

    public class Editor : ScriptableObject
    {
        public Object target { get; private set; }
        public Object[] targets => new[] { target };
        public SerializedObject serializedObject { get; private set; }

        public static Editor CreateEditor(Object targetObject)
        {
            var type = targetObject.GetType();
            var choices =
                Player.Scripts.Select(script => (script, custom: script.GetCustomAttribute<CustomEditor>(false)))
                .Where(choice => choice.custom is { } custom
                && (custom.Inspected == type || (custom.IsForChildren && type.IsSubclassOf(custom.Inspected))));
            var editor = (Editor)Activator.CreateInstance(choices.OrderBy(choice => choice.custom.Inspected != type)
                .First().script);
            (editor.target, editor.serializedObject) = (targetObject, new SerializedObject(targetObject));
            return editor;
        }

        public virtual void OnInspectorGUI() => DrawDefaultInspector();
        public virtual bool RequiresConstantRepaint() => false;
        public bool DrawDefaultInspector() => target.GetType().GetFields()
            .All(field => EditorGUILayout.PropertyField(serializedObject.FindProperty(field.Name), true));
    }

    /// <summary>It writes straight to its object.</summary>
    public class SerializedObject
    {
        public SerializedObject(Object obj) => targetObject = obj;

        public Object targetObject { get; }

        internal bool IsModified { get; set; }

        public void Update() =>
            IsModified = IsModified ? throw new InvalidOperationException("An edit would be lost.") : false;

        public bool ApplyModifiedProperties()
        {
            var wasModified = IsModified;
            IsModified = false;
            if (wasModified) Player.Send(targetObject, "OnValidate");
            return wasModified;
        }

        public SerializedProperty FindProperty(string propertyPath)
        {
            var field = targetObject.GetType().GetField(propertyPath);
            return new SerializedProperty(this, field, () => field.GetValue(targetObject),
                value => field.SetValue(targetObject, value));
        }
    }

    public class SerializedProperty
    {
        private readonly Func<object> get;
        private readonly Action<object> set;

        internal SerializedProperty(SerializedObject owner, FieldInfo field, Func<object> get, Action<object> set) =>
            (serializedObject, Field, this.get, this.set) = (owner, field, get, set);

        public SerializedObject serializedObject { get; }
        public int arraySize => ((IList)get()).Count;

        public object boxedValue
        {
            get => get();
            set
            {
                set(value);
                serializedObject.IsModified = true;
            }
        }

        public string stringValue
        {
            get => (string)boxedValue;
            set => boxedValue = value;
        }

        internal FieldInfo Field { get; }

        public SerializedProperty GetArrayElementAtIndex(int index) =>
            new SerializedProperty(serializedObject, Field, () => ((IList)get())[index],
            value => ((IList)get())[index] = value);
    }

    public abstract class PropertyDrawer
    {
        public PropertyAttribute attribute { get; internal set; }

        public abstract void OnGUI(Rect position, SerializedProperty property, GUIContent label);
    }

    public static class EditorStyles
    {
        public static GUIStyle boldLabel { get; } = new GUIStyle();
        public static GUIStyle foldout { get; } = new GUIStyle();
        public static GUIStyle foldoutHeader { get; } = new GUIStyle();
    }

    public static class EditorGUI
    {
        private static int inputsBefore;

        public static int indentLevel { get; set; }

        public static GUIContent BeginProperty(Rect totalPosition, GUIContent label,
            SerializedProperty property) => label;
        public static void EndProperty() { }
        public static void BeginChangeCheck() => inputsBefore = Screen.Input.Count;
        public static bool EndChangeCheck() => Screen.Input.Count < inputsBefore;

        public static int Popup(Rect position, GUIContent label, int selectedIndex, GUIContent[] displayedOptions) =>
            EditorGUILayout.Popup(label.text, selectedIndex, Array.ConvertAll(displayedOptions, option => option.text));
    }

    /// <summary>A control with no label goes by its value.</summary>
    public static class EditorGUILayout
    {
        public static void BeginHorizontal() { }
        public static void EndHorizontal() { }
        public static void HelpBox(string message, MessageType type) => Screen.Show(message, type);
        public static void LabelField(string label, GUIStyle style) => Screen.Show(label, style);
        public static bool Foldout(bool foldout, string content, bool toggleOnLabelClick, GUIStyle style) =>
            Screen.Show($"> {content}", foldout);
        public static float Slider(string label, float value, float leftValue, float rightValue) =>
            Mathf.Clamp(Screen.Show(label, value), leftValue, rightValue);
        public static string DelayedTextField(string text) => Screen.Show(text, text);
        public static string DelayedTextField(string label, string text) => Screen.Show(label, text);
        public static Enum EnumPopup(Enum selected) => Screen.Show($"{selected}", selected);
        public static Enum EnumPopup(string label, Enum selected) => Screen.Show(label, selected);

        public static int Popup(string label, int selectedIndex, string[] displayedOptions)
        {
            Screen.Labels.Add($"{label}: {displayedOptions.ElementAtOrDefault(selectedIndex)}");
            return Screen.Show<string>(label, null) is { } chosen ? displayedOptions.Select((text, at) => (text, at))
                .First(entry => entry.text == chosen).at : selectedIndex;
        }

        public static bool PropertyField(SerializedProperty property, bool includeChildren)
        {
            var (field, label) = (property.Field, ObjectNames.NicifyVariableName(property.Field.Name));
            foreach (var script in Player.Scripts)
            {
                foreach (var custom in script.GetCustomAttributes<CustomPropertyDrawer>()
                    .Where(custom => field.IsDefined(custom.Drawn)))
                {
                    var drawer = (PropertyDrawer)Activator.CreateInstance(script);
                    drawer.attribute = (PropertyAttribute)field.GetCustomAttribute(custom.Drawn);
                    drawer.OnGUI(default, property, new GUIContent(label));
                    return includeChildren;
                }
            }
            if (Screen.Show<object>(label, null) is { } given) property.boxedValue = given;
            return includeChildren;
        }
    }

    public static class ObjectNames
    {
        public static string NicifyVariableName(string name) =>
            char.ToUpperInvariant(name[0]) + Regex.Replace(name[1..], "[A-Z]", " $0");

        public static string GetUniqueName(string[] existingNames, string name) =>
            Enumerable.Range(1, existingNames.Length).Select(number => $"{name} ({number})").Prepend(name)
            .Except(existingNames).First();
    }
}
