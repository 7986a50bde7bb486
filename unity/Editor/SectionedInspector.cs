using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;

namespace Talus.Unity.Editor
{
    /// <summary>Draws a component's fields in their sections, and only those that apply.</summary>
    internal abstract class SectionedInspector : UnityEditor.Editor
    {
        private IGrouping<Section, FieldInfo>[] sections;

        public override void OnInspectorGUI()
        {
            sections ??= Fields(target.GetType()).GroupBy(entry => entry.Section, entry => entry.Field)
                .OrderBy(group => group.Key).ToArray();
            serializedObject.Update();
            foreach (var section in sections)
            {
                if (section.Key != Section.General && !Foldout(section.Key)) continue;
                foreach (var field in section.Where(Applies)) Draw(field);
                serializedObject.ApplyModifiedProperties();
                EndSection(section.Key);
                serializedObject.Update();
            }
        }

        /// <summary>For buttons that belong to a section.</summary>
        protected virtual void EndSection(Section section)
        {
        }

        private static IEnumerable<(Section Section, FieldInfo Field)> Fields(Type type)
        {
            if (type == typeof(UnityEngine.MonoBehaviour)) yield break;
            foreach (var inherited in Fields(type.BaseType)) yield return inherited;
            var section = Section.General;
            var own = type.GetFields(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
            foreach (var field in own.OrderBy(field => field.MetadataToken))
            {
                section = field.GetCustomAttribute<SectionAttribute>()?.Section ?? section;
                yield return (section, field);
            }
        }

        private bool Foldout(Section section)
        {
            var key = $"Talus.{target.GetType().Name}.{section}";
            var wasOpen = SessionState.GetBool(key, section is not (Section.Advanced or Section.EventCallback));
            var isOpen = EditorGUILayout.Foldout(wasOpen, ObjectNames.NicifyVariableName(section.ToString()), true,
                EditorStyles.foldoutHeader);
            SessionState.SetBool(key, isOpen);
            return isOpen;
        }

        private bool Applies(FieldInfo field)
        {
            if (field.GetCustomAttribute<ShowWhenAttribute>() is not { } condition) return true;
            var values = targets.Select(target.GetType().GetField(condition.Field).GetValue);
            return values.Any(value =>
                condition.Values.Length == 0 ? value as UnityEngine.Object == null : condition.Values.Contains(value));
        }

        private void Draw(FieldInfo field)
        {
            var property = serializedObject.FindProperty(field.Name);
            var entryType = typeof(IList).IsAssignableFrom(field.FieldType)
                ? field.FieldType.GetGenericArguments()[0] : null;
            var wasEmpty = entryType != null && property.arraySize == 0;
            EditorGUILayout.PropertyField(property, true);
            // Unity fills a list's first entry with zeros, and not with the defaults of its class.
            if (wasEmpty && property.arraySize == 1 && entryType.IsClass && entryType != typeof(string))
            {
                property.GetArrayElementAtIndex(0).boxedValue = Activator.CreateInstance(entryType);
            }
        }
    }
}
