using System;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>The groups of an inspector, in the order in which they are shown.</summary>
    internal enum Section
    {
        General,
        Physics,
        Shape,
        Frames,
        Fracture,
        Anchors,
        Chains,
        Movement,
        Mass,
        Material,
        Gravity,
        Wind,
        LimitsAndMotors,
        Breaking,
        ImpactDamage,
        Stress,
        Debris,
        Destruction,
        Collision,
        SimpleWorldCollision,
        Volume,
        Bounds,
        EventCallback,
        Advanced,
    }

    /// <summary>Starts a group, which lasts until the next one in the same class.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    internal sealed class SectionAttribute : Attribute
    {
        public SectionAttribute(Section section) => Section = section;

        public Section Section { get; }
    }

    /// <summary>The inspector shows the field only while another has one of some values.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    internal sealed class ShowWhenAttribute : Attribute
    {
        /// <summary>With no values, the other field must refer to nothing.</summary>
        public ShowWhenAttribute(string field, params object[] values) => (Field, Values) = (field, values);

        public string Field { get; }

        public object[] Values { get; }
    }

    /// <summary>The inspector offers the project's collision presets for this string.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class PresetNameAttribute : PropertyAttribute
    {
    }

    /// <summary>The inspector offers the project's collision channels for this string.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class ChannelNameAttribute : PropertyAttribute
    {
    }
}
