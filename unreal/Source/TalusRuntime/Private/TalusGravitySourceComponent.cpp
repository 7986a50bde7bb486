#include "TalusGravitySourceComponent.h"

#include "TalusBodyComponent.h"
#include "TalusSubsystem.h"

talus::Gravity UTalusGravitySourceComponent::GetField()
{
	EnsureCreated();
	return Field;
}

talus::GravityDef UTalusGravitySourceComponent::MakeDef() const
{
	constexpr TalusAxis Axes[] = {TALUS_AXIS_POSITIVE_Z, TALUS_AXIS_NEGATIVE_Z, TALUS_AXIS_POSITIVE_X,
		TALUS_AXIS_NEGATIVE_X, TALUS_AXIS_POSITIVE_Y, TALUS_AXIS_NEGATIVE_Y};
	auto* Carrier = Cast<UTalusBodyComponent>(UTalusPhysicsComponent::FindFor(this));
	const talus::Body Source = Carrier ? Carrier->GetBody() : talus::Body();
	const FTransform Base = Source ? Carrier->GetTarget()->GetComponentTransform() : FTransform::Identity;

	talus::GravityDef Def;
	Def.kind = static_cast<TalusGravityKind>(GravityType);
	Def.source = Source;
	Def.pose = Talus::ToPose(Talus::Unscaled(GetComponentTransform()).GetRelativeTransform(Talus::Unscaled(Base)));
	Def.acceleration = Talus::to_length(Acceleration);
	Def.axis = Axes[static_cast<int32>(Axis)];
	Def.falloff_radius = Talus::to_length(FalloffRadius);
	Def.cube_half_extents = Talus::to_vector(CubeExtent);
	Def.edge_blend = EdgeBlend;
	Def.volume = static_cast<TalusGravityVolume>(Volume);
	Def.volume_radius = Talus::to_length(VolumeRadius);
	Def.volume_half_extents = Talus::to_vector(VolumeExtent);
	Def.priority = Priority;
	return Def;
}

bool UTalusGravitySourceComponent::CreateObjects()
{
	auto Made = talus::Gravity::create(Subsystem->GetNativeWorld(), MakeDef());
	Field = MoveTemp(*Made);
	return Succeeded(Made);
}

void UTalusGravitySourceComponent::UpdateObjects()
{
	Succeeded(Field.set_def(MakeDef()));
}
